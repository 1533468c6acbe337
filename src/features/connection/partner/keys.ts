import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  randomUUID,
} from 'node:crypto';
import { copyFile, link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { codeOf, defineError } from '../../../domain/errors.js';
import type { Config } from '../../../platform/config/index.js';
import { nullIfMissing } from '../../../platform/files.js';
import { changeInstall, readInstall } from '../../../platform/install.js';
import type { Needs } from '../needs.js';

export const PUBLIC_KEY_PATH = '/.well-known/appspecific/com.tesla.3p.public-key.pem';
export const PUBLIC_KEY_PATHS = [PUBLIC_KEY_PATH, PUBLIC_KEY_PATH.replace('tesla', 'vendor')];

export const noPublicKey = defineError(
  'PARTNER_KEY_MISSING',
  404,
  'There is no key yet. Make one with POST /devtools/generate-keypair.',
);
const keyExists = defineError(
  'PARTNER_KEY_EXISTS',
  409,
  'A key exists. "overwrite": true replaces it; then register again and pair every car again.',
);
const keyUnusable = defineError('PARTNER_KEY_UNUSABLE', 500, 'The key file cannot be read or written.');

const CURVE = 'prime256v1';
/** What precedes an uncompressed P-256 point in DER. */
const SPKI_PREFIX = '3059301306072a8648ce3d020106082a8648ce3d030107034200';

/** The public half of a P-256 key in PEM, or of the hex point that Tesla gives. */
export function parseKey(text: string): KeyObject | null {
  try {
    const key = /^04[0-9a-f]{128}$/i.test(text)
      ? createPublicKey({ key: Buffer.from(SPKI_PREFIX + text, 'hex'), format: 'der', type: 'spki' })
      : createPublicKey(text);
    return key.asymmetricKeyDetails?.namedCurve === CURVE ? key : null;
  } catch {
    return null;
  }
}

export function pemOf(key: KeyObject): string {
  return key.export({ type: 'spki', format: 'pem' }).toString();
}

export function fingerprintOf(key: KeyObject): string {
  return createHash('sha256')
    .update(key.export({ type: 'spki', format: 'der' }))
    .digest('hex');
}

export function privateKeyFile(config: Config): string {
  return resolve(config.VENDOR_PRIVATE_KEY_FILE ?? join(config.DATA_DIR, 'partner', 'private-key.pem'));
}

async function readKey(file: string, setting: string, required: boolean): Promise<KeyObject | null> {
  const text = await readFile(file, 'utf8').catch((error) => {
    if (codeOf(error) === 'ENOENT' && !required) return null;
    throw keyUnusable(`${setting} cannot be read (${codeOf(error)}).`);
  });
  if (text === null) return null;
  const key = parseKey(text);
  if (!key) throw keyUnusable(`${setting} does not hold a P-256 key in PEM.`);
  return key;
}

/** The database's copy serves replicas, and installs whose private key has moved to the proxy. */
export async function localKey({ config, db }: Needs<'config' | 'db'>): Promise<KeyObject | null> {
  if (config.VENDOR_PUBLIC_KEY_FILE)
    return readKey(config.VENDOR_PUBLIC_KEY_FILE, 'VENDOR_PUBLIC_KEY_FILE', true);
  const derived = await readKey(privateKeyFile(config), 'VENDOR_PRIVATE_KEY_FILE', false);
  if (derived) return derived;
  const { partner_public_key: stored } = await readInstall(db);
  return stored ? parseKey(stored) : null;
}

/** The key that signs commands and telemetry configurations. Null when this install has none. */
export async function signingKey({ config }: Needs<'config' | 'db' | 'secrets'>): Promise<KeyObject | null> {
  const pem = await readFile(privateKeyFile(config)).catch(nullIfMissing);
  return pem && createPrivateKey(pem);
}

async function writePrivateKey(file: string, pem: string | Buffer, overwrite: boolean): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, pem, { mode: 0o600, flush: true });
    // Unlike a rename, a link fails when the file exists.
    if (!overwrite) return await link(draft, file);
    await copyFile(file, `${file}.previous`).catch(nullIfMissing);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

export async function generateKey(needs: Needs<'config' | 'db'>, overwrite: boolean): Promise<void> {
  const { config, db } = needs;
  if (config.VENDOR_PUBLIC_KEY_FILE)
    throw keyExists('VENDOR_PUBLIC_KEY_FILE names a key of your own. Unset it to have one generated.');
  if (!overwrite && (await localKey(needs))) throw keyExists();
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: CURVE });
  const file = privateKeyFile(config);
  await writePrivateKey(file, privateKey.export({ type: 'sec1', format: 'pem' }), overwrite).catch(
    (error) => {
      throw codeOf(error) === 'EEXIST'
        ? keyExists()
        : keyUnusable(`${file} cannot be written (${codeOf(error)}).`);
    },
  );
  await changeInstall(db, { partner_public_key: pemOf(publicKey) });
}

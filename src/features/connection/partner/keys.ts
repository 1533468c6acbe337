import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
} from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { type AppError, codeOf, defineError } from '../../../domain/errors.js';
import type { Sql } from '../../../platform/database/index.js';
import { changeInstall, readInstall } from '../../../platform/install.js';
import { type KeyPair, Keyring } from '../../../platform/secrets/index.js';
import type { Needs } from '../needs.js';
import { keyUnusable, privateKeyFile, readKeyFile, writeKeyFile } from './key-file.js';

export type KeyNeeds = Needs<'config'> & { db: Sql };

export const PUBLIC_KEY_PATH = '/.well-known/appspecific/com.tesla.3p.public-key.pem';
export const PUBLIC_KEY_PATHS = [PUBLIC_KEY_PATH, PUBLIC_KEY_PATH.replace('tesla', 'vendor')];

export const noPublicKey = defineError(
  'PARTNER_KEY_MISSING',
  404,
  'There is no key yet. The Set-up page makes one, as does POST /devtools/generate-keypair.',
);
const keyExists = defineError(
  'PARTNER_KEY_EXISTS',
  409,
  'A key exists. "overwrite": true replaces it; then register again and pair every car again.',
);
const cannotSign = defineError(
  'PARTNER_KEY_UNAVAILABLE',
  409,
  'This server has the public key, but not its private half.',
);

/** Its name in the keyring. */
export const PARTNER_KEY = 'partner';
export const PAIR_AGAIN =
  'make a new key with POST /devtools/generate-keypair and "overwrite": true, register again, and pair every car again';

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

export function pairOf(privateKey: KeyObject): KeyPair {
  return {
    publicPart: pemOf(createPublicKey(privateKey)),
    privatePart: privateKey.export({ type: 'sec1', format: 'pem' }).toString(),
  };
}

export function parsePrivateKey(pem: string | null | undefined): KeyObject | null {
  try {
    return pem && parseKey(pem) ? createPrivateKey(pem) : null;
  } catch {
    return null;
  }
}

function requireKey(text: string, setting: string): KeyObject {
  const key = parseKey(text);
  if (!key) throw keyUnusable(`${setting} does not hold a P-256 key in PEM.`);
  return key;
}

/** The public key. A file comes before the database, which also knows it when the private half is elsewhere. */
export async function localKey({ config, db }: KeyNeeds): Promise<KeyObject | null> {
  if (config.VENDOR_PUBLIC_KEY_FILE) {
    const own = await readFile(config.VENDOR_PUBLIC_KEY_FILE, 'utf8').catch((error) => {
      throw keyUnusable(`VENDOR_PUBLIC_KEY_FILE cannot be read (${codeOf(error)}).`);
    });
    return requireKey(own, 'VENDOR_PUBLIC_KEY_FILE');
  }
  const inFile = await readKeyFile(config);
  if (inFile !== null) return requireKey(inFile, 'VENDOR_PRIVATE_KEY_FILE');
  const kept = await new Keyring(config, db).read(PARTNER_KEY);
  const stored = kept?.publicPart ?? (await readInstall(db)).partner_public_key;
  return stored ? parseKey(stored) : null;
}

/** The key that signs commands and telemetry configurations: the other half of `localKey`, or null. */
export async function signingKey(needs: KeyNeeds): Promise<KeyObject | null> {
  const { config, db } = needs;
  const key =
    // The file may be for the proxy's user alone.
    parsePrivateKey(await readKeyFile(config).catch(() => null)) ??
    parsePrivateKey((await new Keyring(config, db).read(PARTNER_KEY))?.privatePart);
  return key && (await localKey(needs))?.equals(createPublicKey(key)) ? key : null;
}

/** Why there is no `signingKey`, and what to do. */
export async function whyNoSigningKey(needs: KeyNeeds): Promise<AppError> {
  const { config, db } = needs;
  if (!(await localKey(needs))) return cannotSign(noPublicKey().message);
  const keyring = new Keyring(config, db);
  if ((await keyring.locked()).includes(PARTNER_KEY))
    return cannotSign(
      `The private key is sealed under a key that this server does not have. ${keyring.remedy} If it is lost, ${PAIR_AGAIN}.`,
    );
  return cannotSign(
    `${cannotSign().message} Put that at ${privateKeyFile(config)}, or set VEHICLE_COMMAND_PROXY_URL to a proxy that has it. If it is lost, ${PAIR_AGAIN}.`,
  );
}

export async function requireSigningKey(needs: KeyNeeds): Promise<KeyObject> {
  const key = await signingKey(needs);
  if (!key) throw await whyNoSigningKey(needs);
  return key;
}

export async function generateKey(needs: KeyNeeds, overwrite: boolean): Promise<void> {
  const { config, db } = needs;
  if (config.VENDOR_PUBLIC_KEY_FILE)
    throw keyExists('VENDOR_PUBLIC_KEY_FILE names a key of your own. Unset it to have one generated.');
  if (!overwrite && (await localKey(needs))) throw keyExists();
  const pair = pairOf(generateKeyPairSync('ec', { namedCurve: CURVE }).privateKey);
  // A file that cannot be written leaves the database as it was.
  await db.transaction(async (tx) => {
    const keyring = new Keyring(config, tx);
    if (overwrite) {
      // Whoever replaces the key has given up on what is locked.
      await keyring.forgetLocked();
      await keyring.replace(PARTNER_KEY, pair);
    } else if (!(await keyring.add(PARTNER_KEY, pair))) throw keyExists();
    await changeInstall(tx, { partner_public_key: pair.publicPart });
    if (!(await writeKeyFile(config, pair.privatePart, overwrite))) throw keyExists();
  });
}

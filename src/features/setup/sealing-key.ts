import { changeInstall, readInstall } from '../../platform/install.js';
import type { Caller } from '../../platform/procedure/index.js';
import { Keyring, readSealingKey } from '../../platform/secrets/index.js';
import { hashToken } from '../../platform/tokens.js';
import { localKey, signingKey } from '../connection/index.js';
import { nothingSealed } from './errors.js';
import type { Needs } from './needs.js';
import type { Keys } from './schema.js';

/** By this, a key that is new counts as unsaved. Nothing is derived from ENCRYPTION_KEY. */
const markOf = (key: string | null): string => (key ? hashToken(key) : 'environment');

/** Null when there is none. One from the environment is never read out. */
async function keyInUse({ config, db }: Needs): Promise<{ inFile: string | null } | null> {
  if (config.ENCRYPTION_KEY) return { inFile: null };
  const inFile = (await new Keyring(config, db).fileToSave()) && (await readSealingKey(config));
  return inFile ? { inFile } : null;
}

export async function describeKeys(needs: Needs): Promise<Keys> {
  const { config, db } = needs;
  const key = await keyInUse(needs);
  const hasKey = await localKey(needs).catch(() => null);
  return {
    file: await new Keyring(config, db).fileToSave(),
    sealed_by: key && (key.inFile ? 'file' : 'environment'),
    saved: key !== null && (await readInstall(db)).saved_sealing_key === markOf(key.inFile),
    locked: (await new Keyring(config, db).locked()).length > 0,
    can_sign: hasKey && Boolean(config.VEHICLE_COMMAND_PROXY_URL || (await signingKey(needs))),
  };
}

/** The text of the file. Null where ENCRYPTION_KEY stands in its place, and in open mode, where anybody may ask. */
export async function handOverSealingKey(needs: Needs, { subject }: Caller): Promise<string | null> {
  const key = await keyInUse(needs);
  if (!key) throw nothingSealed();
  await changeInstall(needs.db, { saved_sealing_key: markOf(key.inFile) });
  return key.inFile && subject !== null ? `${key.inFile}\n` : null;
}

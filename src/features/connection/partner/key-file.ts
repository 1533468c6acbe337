import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf, defineError } from '../../../domain/errors.js';
import type { Config } from '../../../platform/config/index.js';
import { nullIfMissing, writeSecretFile } from '../../../platform/files.js';

// The partner key as a file, which is how Tesla's command proxy takes it.

export const keyUnusable = defineError(
  'PARTNER_KEY_UNUSABLE',
  500,
  'The key file cannot be read or written.',
);

export function privateKeyFile(config: Config): string {
  return resolve(config.VENDOR_PRIVATE_KEY_FILE ?? join(config.DATA_DIR, 'partner', 'private-key.pem'));
}

/** The file is not sealed, so one that was deleted comes back only where it is needed. */
export function wantsKeyFile(config: Config): boolean {
  return Boolean(config.VEHICLE_COMMAND_PROXY_URL || config.VENDOR_PRIVATE_KEY_FILE);
}

export function readKeyFile(config: Config): Promise<string | null> {
  return readFile(privateKeyFile(config), 'utf8')
    .catch(nullIfMissing)
    .catch((error) => {
      throw keyUnusable(`VENDOR_PRIVATE_KEY_FILE cannot be read (${codeOf(error)}).`);
    });
}

/** False when a file exists that is not to be replaced. One that is replaced stays as `.previous`. */
export async function writeKeyFile(config: Config, pem: string, replace: boolean): Promise<boolean> {
  const file = privateKeyFile(config);
  try {
    const previous = replace ? await readFile(file, 'utf8').catch(nullIfMissing) : null;
    if (previous) await writeSecretFile(`${file}.previous`, previous, { replace });
    await writeSecretFile(file, pem, { replace });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && !replace) return false;
    throw keyUnusable(`${file} cannot be written (${codeOf(error)}).`);
  }
}

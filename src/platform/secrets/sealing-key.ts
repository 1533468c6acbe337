import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, defineError } from '../../domain/errors.js';
import type { Config } from '../config/index.js';
import { writeSecretFile } from '../files.js';
import { generateKey, isKey } from './key.js';

const sealingKeyUnusable = defineError(
  'SEALING_KEY_UNUSABLE',
  500,
  'The sealing key in DATA_DIR cannot be read or written.',
);

/** Stands in for ENCRYPTION_KEY, for the keyring alone. It holds a key of the same form. */
export function sealingKeyFile(config: Config): string {
  return join(config.DATA_DIR, 'sealing.key');
}

/** Read at each use, so that a file which is put back needs no restart. One that is of no use counts as none. */
export async function readSealingKey(config: Config): Promise<string | null> {
  const text = (await readFile(sealingKeyFile(config), 'utf8').catch(() => '')).trim();
  return isKey(text) ? text : null;
}

/** Never replaces a file. Of processes that share the folder, all get the first one's key. */
export async function ensureSealingKey(config: Config): Promise<string> {
  const file = sealingKeyFile(config);
  if (!(await readSealingKey(config)))
    await writeSecretFile(file, `${generateKey()}\n`, { replace: false }).catch((error) => {
      if (codeOf(error) !== 'EEXIST')
        throw sealingKeyUnusable(`${file} cannot be written (${codeOf(error)}). Set ENCRYPTION_KEY instead.`);
    });
  const key = await readSealingKey(config);
  if (!key) throw sealingKeyUnusable(`${file} cannot be read, or holds no key. Put back your saved copy.`);
  return key;
}

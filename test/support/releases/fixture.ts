import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { root } from '../../../scripts/project.js';

export const RELEASES = join(root, 'test/fixtures/releases');

export const FILES = {
  /** DATA_DIR after a clean shutdown. */
  folder: 'data.tar.br',
  /** The same install, at the same moment. */
  backup: 'backup.voltrail',
  /** The fixture's time, and the ids and secrets that the tests need. */
  install: 'install.json',
  /** Every table's rows. */
  rows: 'rows.json',
  /** What the release's API answered. */
  reads: 'reads.json',
};

/** What the install was made with, and so must be opened with. */
export const SETTINGS = {
  ENCRYPTION_KEY: Buffer.from('a key for upgrade fixtures alone').toString('base64'),
  FORWARD_AUTH_HEADER: 'x-forwarded-user',
  ADMIN_USERS: 'alice',
  POLL_ENABLED: 'false',
  NOMINATIM_INTERVAL_S: '1',
};

export function listFixtures() {
  return readdirSync(RELEASES).map((name) => {
    const path = (file: keyof typeof FILES) => join(RELEASES, name, FILES[file]);
    const json = (file: keyof typeof FILES) => JSON.parse(readFileSync(path(file), 'utf8'));
    return { name, path, install: json('install'), rows: json('rows'), reads: json('reads') };
  });
}

export type Fixture = ReturnType<typeof listFixtures>[number];

export function packFolder(folder: string, archive: string): void {
  const tar = execFileSync('tar', ['-c', '-f', '-', '-C', folder, '.'], { maxBuffer: 2 ** 30 });
  // The widest window, because PostgreSQL's template databases are near copies of each other.
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 10 };
  writeFileSync(archive, brotliCompressSync(tar, { params }));
}

export function unpackFolder(archive: string, folder: string): void {
  execFileSync('tar', ['-x', '-f', '-', '-C', folder], {
    input: brotliDecompressSync(readFileSync(archive)),
  });
}

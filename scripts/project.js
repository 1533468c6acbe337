// The scripts run before anything is installed, so they use only what Node.js brings.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** The files under a folder, relative to it and sorted. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    .sort();
}

/** A hash of the names and contents of the given files and folders of the project. */
export function fingerprint(...paths) {
  const hash = createHash('sha256');
  for (const path of paths) {
    const isFolder = statSync(join(root, path)).isDirectory();
    for (const name of isFolder ? filesIn(join(root, path)) : ['']) {
      hash.update(`${path}/${name}\0`).update(readFileSync(join(root, path, name)));
    }
  }
  return hash.digest('hex').slice(0, 16);
}

/** A file's text, or null when it does not exist. */
export function readIfPresent(file) {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT') return null;
    throw error;
  }
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint, readIfPresent, root } from './project.js';

const stamp = join(root, 'dist-web/.fingerprint');

/** Builds the web app into dist-web/ unless it is current, and says whether it now is. */
export function buildWeb() {
  const sources = fingerprint('clients/web', 'clients/typescript/src', 'package-lock.json');
  if (readIfPresent(stamp) === sources) return true;
  const vite = join(root, 'node_modules/vite/bin/vite.js');
  const { status } = spawnSync(process.execPath, [vite, 'build', 'clients/web', '--logLevel', 'error'], {
    cwd: root,
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status === 0) writeFileSync(stamp, sources);
  return status === 0;
}

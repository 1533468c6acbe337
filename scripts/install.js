import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail, readIfPresent, root } from './project.js';

function packagesOf(lockfile) {
  return JSON.parse(readIfPresent(join(root, lockfile)) ?? '{}').packages ?? {};
}

/** Compares the lockfile with npm's own record of what it installed. */
function isInstalled() {
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

/** Installs the dependencies, those for development too, unless they match the lockfile already. */
export function ensureInstalled() {
  if (isInstalled()) return;
  console.error('Installing dependencies…');
  // `npm ci` empties node_modules first, which would break whatever is running from it.
  const verb = existsSync(join(root, 'node_modules')) ? 'install --no-save' : 'ci';
  // An outer `npm install --global` or `npm pack --dry-run` hands its flags down through the environment.
  const flags = '--include=dev --global=false --location=project --dry-run=false --ignore-scripts';
  const { status } = spawnSync(`npm ${verb} ${flags} --prefix . --loglevel=error`, {
    cwd: root,
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status !== 0) fail('Could not install the dependencies. Fix what npm reports above and try again.');
}

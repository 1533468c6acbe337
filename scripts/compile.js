import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { filesIn, fingerprint, readIfPresent, root } from './project.js';

const dist = join(root, 'dist');
const stamp = join(dist, '.fingerprint');

function sources() {
  return fingerprint('src', 'tsconfig.json', 'package-lock.json');
}

export function isBuilt() {
  return readIfPresent(stamp) === sources();
}

/**
 * Compiles src/ into dist/ and says whether the compiler was content. Types are left to `npm run typecheck`.
 * Each file is renamed into place, so a program that is starting never reads half of one.
 */
export function compile() {
  const compiled = sources();
  // A sibling of dist/, so that the paths in source maps hold after the move.
  const staging = mkdtempSync(join(root, '.build-'));
  try {
    writeFileSync(join(staging, '.gitignore'), '*\n');
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    const { status } = spawnSync(process.execPath, [tsc, '--noCheck', '--outDir', staging], {
      cwd: root,
      stdio: ['ignore', process.stderr, process.stderr],
    });
    publish(staging);
    writeFileSync(stamp, status === 0 ? compiled : '');
    return status === 0;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function publish(staging) {
  mkdirSync(dist, { recursive: true });
  for (const name of filesIn(staging).filter((name) => name !== '.gitignore')) {
    mkdirSync(dirname(join(dist, name)), { recursive: true });
    renameSync(join(staging, name), join(dist, name));
  }
  for (const name of filesIn(dist)) {
    const source = name.replace(/\.js(\.map)?$/, '.ts');
    if (source !== name && !existsSync(join(root, 'src', source))) rmSync(join(dist, name), { force: true });
  }
}

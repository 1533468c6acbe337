import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformWithOxc } from 'vite';

const ROOT = new URL('../../', import.meta.url);

/** Writes the child as JavaScript that imports dist/: under a TypeScript loader, its start outlasts a round. */
export async function compileChild(folder: string): Promise<string> {
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  symlinkSync(fileURLToPath(new URL('node_modules', ROOT)), join(folder, 'node_modules'));
  for (const name of [
    'child',
    'mutate',
    'oracle',
    'samples',
    'signed-replies',
    'signed-session',
    'stream',
    'targets',
  ]) {
    const source = new URL(`${name}.ts`, import.meta.url);
    const { code } = await transformWithOxc(readFileSync(source, 'utf8'), `${name}.ts`, { target: 'node20' });
    const moved = code.replaceAll('../../src/', `${ROOT}dist/`).replaceAll('import.meta.url', `"${source}"`);
    writeFileSync(join(folder, `${name}.js`), moved);
  }
  return join(folder, 'child.js');
}

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformWithOxc } from 'vite';

const ROOT = new URL('../../', import.meta.url);

/** Writes the child as JavaScript that imports dist/: under a TypeScript loader, its start outlasts a round. */
export async function compileChild(folder: string): Promise<string> {
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  symlinkSync(fileURLToPath(new URL('node_modules', ROOT)), join(folder, 'node_modules'));
  // The set grows by the test files that each one imports.
  const paths = new Set(['test/fuzz/child']);
  for (const path of paths) {
    const source = new URL(`${path}.ts`, ROOT);
    const { code } = await transformWithOxc(readFileSync(source, 'utf8'), `${path}.ts`, { target: 'node20' });
    const moved = code
      .replace(/(\.\.\/)+src\//g, `${ROOT}dist/`)
      .replaceAll('import.meta.url', `"${source}"`);
    for (const [, imported = ''] of moved.matchAll(/from "(\.[^"]+)\.js"/g))
      paths.add(join(dirname(path), imported));
    mkdirSync(join(folder, dirname(path)), { recursive: true });
    writeFileSync(join(folder, `${path}.js`), moved);
  }
  return join(folder, 'test/fuzz/child.js');
}

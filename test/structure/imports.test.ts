import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, it } from 'vitest';
import { moduleOf, sources } from './source.js';

/** From the top down, as in docs/contributors/architecture.md. */
const LAYERS = ['cli', 'simulator', 'api', 'features', 'signals', 'tesla', 'platform', 'domain'];

// Only `import type` is erased: `import { type A }` still loads its file.
const STATIC = /^(?:import|export)\s+(type\s)?(?:[^;'"]*?\sfrom\s+)?'(\.[^']*)'/gm;
const LAZY = /\bimport\(\s*'(\.[^']*)'/g;

interface Import {
  from: string;
  to: string;
  kind: 'static' | 'type' | 'lazy';
}

function importsOf(from: string, text: string): Import[] {
  const resolve = (path = '') => posix.join(posix.dirname(from), path).replace(/\.js$/, '.ts');
  return [
    ...[...text.matchAll(STATIC)].map(
      ([, type, path]): Import => ({ from, to: resolve(path), kind: type ? 'type' : 'static' }),
    ),
    ...[...text.matchAll(LAZY)].map(([, path]): Import => ({ from, to: resolve(path), kind: 'lazy' })),
  ];
}

function cyclesIn(edges: { from: string; to: string }[]): string[] {
  const targets = new Map<string, Set<string>>();
  for (const { from, to } of edges) targets.set(from, (targets.get(from) ?? new Set<string>()).add(to));
  const seen = new Set<string>();
  const visit = (node: string, trail: string[]): string[] => {
    if (trail.includes(node)) return [[...trail.slice(trail.indexOf(node)), node].join(' > ')];
    if (seen.has(node)) return [];
    seen.add(node);
    return [...(targets.get(node) ?? [])].flatMap((next) => visit(next, [...trail, node]));
  };
  return [...targets.keys()].flatMap((node) => visit(node, []));
}

const layerOf = (file: string) => LAYERS.indexOf(file.split('/')[0] ?? '');

/** As the one list builds them. */
const MODULES = [...(sources.get('cli/modules.ts') ?? '').matchAll(/\.add\((\w+)\)/g)].map(
  ([, name]) => name,
);

const files = [...sources.keys()];
const imports = [...sources].flatMap(([file, text]) => importsOf(file, text));
const intoModules = imports.filter(({ from, to }) => moduleOf(to) && moduleOf(from) !== moduleOf(to));

describe('the imports of src', () => {
  it('are read in every form', () => {
    const text = `import {\n  type A,\n} from './a.js';\nimport type { B } from '../b.js';
export * from './c.js';\nimport './d.js';\nimport pg from 'pg';\nawait import('./e.js');`;
    expect(importsOf('x/y.ts', text).map(({ kind, to }) => `${kind} ${to}`)).toEqual([
      'static x/a.ts',
      'type b.ts',
      'static x/c.ts',
      'static x/d.ts',
      'lazy x/e.ts',
    ]);
    expect(intoModules).not.toEqual([]);
  });

  it('form no cycle of files, types included', () => {
    expect(
      cyclesIn([
        { from: 'a', to: 'b' },
        { from: 'b', to: 'a' },
      ]),
    ).toEqual(['a > b > a']);
    expect(cyclesIn(imports)).toEqual([]);
  });

  it('reach only modules that are built earlier', () => {
    const folders = [...new Set(files.map(moduleOf))].filter(Boolean);
    expect(folders.filter((folder) => !MODULES.includes(folder))).toEqual([]);
    const placeOf = (file: string) => MODULES.indexOf(moduleOf(file));
    const inFeatures = intoModules.filter(({ from }) => from.startsWith('features/'));
    expect(inFeatures.filter(({ from, to }) => placeOf(to) > placeOf(from))).toEqual([]);
  });

  it('point down the layers', () => {
    expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
    expect(imports.filter(({ from, to }) => layerOf(to) < layerOf(from))).toEqual([]);
  });

  it('enter a module only through its index', () => {
    expect(intoModules.filter(({ to }) => to !== `features/${moduleOf(to)}/index.ts`)).toEqual([]);
  });

  // Copies share one registry, and only the first to load can sign. ACME and passkeys use it too.
  it('find one copy of @peculiar/x509', () => {
    const { packages } = JSON.parse(
      readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8'),
    );
    expect(Object.keys(packages).filter((path) => path.endsWith('@peculiar/x509'))).toHaveLength(1);
  });

  it("add nothing to another file's declarations", () => {
    expect(files.filter((file) => /declare module '\./.test(sources.get(file) ?? ''))).toEqual([]);
  });
});

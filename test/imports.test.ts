import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { describe, expect, it } from 'vitest';
import { root } from '../scripts/project.js';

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
const featureOf = (file: string) => /^features\/([^/]+)\//.exec(file)?.[1] ?? '';

const files = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(sep, '/'));
const imports = files.flatMap((file) => importsOf(file, readFileSync(join(root, 'src', file), 'utf8')));
const betweenFeatures = imports.filter(
  ({ from, to }) => featureOf(from) && featureOf(to) && featureOf(from) !== featureOf(to),
);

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
    expect(betweenFeatures).not.toEqual([]);
  });

  it('form no cycle of files at run time', () => {
    expect(
      cyclesIn([
        { from: 'a', to: 'b' },
        { from: 'b', to: 'a' },
      ]),
    ).toEqual(['a > b > a']);
    expect(cyclesIn(imports.filter(({ kind }) => kind === 'static'))).toEqual([]);
  });

  it('form no cycle of features at run time', () => {
    const loaded = betweenFeatures.filter(({ kind }) => kind !== 'type');
    expect(cyclesIn(loaded.map(({ from, to }) => ({ from: featureOf(from), to: featureOf(to) })))).toEqual(
      [],
    );
  });

  it('point down the layers', () => {
    expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
    expect(
      imports.filter(({ from, to }) => layerOf(to) < layerOf(from) && from !== 'platform/services.ts'),
    ).toEqual([]);
  });

  it('enter another feature only through its index', () => {
    expect(betweenFeatures.filter(({ to }) => to !== `features/${featureOf(to)}/index.ts`)).toEqual([]);
  });
});

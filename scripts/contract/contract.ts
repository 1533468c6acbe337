import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { OpenApi } from './openapi.js';

/** What a release promises to those who build on it. */
export interface Contract {
  openapi: OpenApi;
  graphql: string;
  /** The SHA-256 sum of each file. */
  migrations: Record<string, string>;
  settings: string[];
  /** Such as `migrate` and `migrate --reset-dirty`. */
  commands: string[];
}

/** The project's files, on disk or in a commit. */
interface Tree {
  read(path: string): string;
  list(folder: string): string[];
}

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RELEASED = join(ROOT, 'schema/released');

export const workingTree: Tree = {
  read: (path) => readFileSync(join(ROOT, path), 'utf8'),
  list: (folder) => readdirSync(join(ROOT, folder)),
};

export function git(...args: string[]): string {
  return execFileSync('git', args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 2 ** 28 });
}

export function treeAt(commit: string): Tree {
  return {
    read: (path) => git('show', `${commit}:${path}`),
    list: (folder) =>
      git('ls-tree', '--name-only', commit, `${folder}/`)
        .trim()
        .split('\n')
        .map((path) => basename(path)),
  };
}

/** Names are read from the source text, so that a commit needs neither a checkout nor a build. */
export function contractOf(tree: Tree): Contract {
  // Git on Windows may check files out with CRLF.
  const read = (path: string): string => tree.read(path).replaceAll('\r\n', '\n');
  const sum = (name: string): string =>
    createHash('sha256')
      .update(read(`migrations/${name}`))
      .digest('hex');
  const migrations = tree.list('migrations').filter((name) => name.endsWith('.sql'));
  return {
    openapi: JSON.parse(read('schema/openapi.json')),
    graphql: read('schema/schema.graphql'),
    migrations: Object.fromEntries(migrations.sort().map((name) => [name, sum(name)])),
    settings: read('src/platform/config/schema.ts').match(/(?<=^ {2})[A-Z][A-Z\d_]*(?=:)/gm) ?? [],
    commands: commandsIn(read('src/cli/main.ts')),
  };
}

function commandsIn(source: string): string[] {
  let command = '';
  return [...source.matchAll(/\.command\(\s*'([\w-]+)|\.option\(\s*'[^']*?(--[\w-]+)/g)].map(
    ([, name, flag]) => {
      command = name ?? command;
      return flag ? `${command} ${flag}` : command;
    },
  );
}

export function readReleased(): Contract {
  const read = (name: string): string => readFileSync(join(RELEASED, name), 'utf8');
  const { migrations, settings, commands } = JSON.parse(read('release.json'));
  return {
    openapi: JSON.parse(read('openapi.json')),
    graphql: read('schema.graphql'),
    migrations,
    settings,
    commands,
  };
}

export function writeReleased(commit: string, { openapi, graphql, ...names }: Contract): void {
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  mkdirSync(RELEASED, { recursive: true });
  writeFileSync(join(RELEASED, 'openapi.json'), json(openapi));
  writeFileSync(join(RELEASED, 'schema.graphql'), graphql);
  writeFileSync(join(RELEASED, 'release.json'), json({ commit, ...names }));
}

import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { root } from '../../scripts/project.js';

/** The text of every source file, by its path in src/. */
export const sources = new Map(
  readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file.replaceAll(sep, '/'), readFileSync(join(root, 'src', file), 'utf8')]),
);

export const moduleOf = (file: string) => /^features\/([^/]+)\//.exec(file)?.[1] ?? '';

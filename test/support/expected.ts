import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

export const SCENARIOS = fileURLToPath(new URL('../fixtures/scenarios', import.meta.url));
/** Real cars' data, which is not part of this repository. Only tests in test/shared may read it. */
export const RECORDINGS = fileURLToPath(new URL('../../../shared/recordings', import.meta.url));

const KINDS = ['drives', 'charges', 'gaps'] as const;
type Kind = (typeof KINDS)[number];

/** Only the kinds and keys that are given are compared. */
export type Expected = { about?: string } & { [K in Kind]?: Record<string, unknown>[] };
export type Actual = Record<Kind, readonly { started_at: string }[]>;

export interface Case {
  name: string;
  /** The path of the JSON Lines file. */
  file: string;
  expected: Expected;
}

/** Every NAME.jsonl in a folder, with its NAME.expected.json. Throws when there is none. */
export function casesIn(folder: string): Case[] {
  const names = readdirSync(folder).flatMap((file) => (file.endsWith('.jsonl') ? [file.slice(0, -6)] : []));
  if (names.length === 0) throw new Error(`No .jsonl file in ${folder}`);
  return names.sort().map((name) => ({
    name,
    file: join(folder, `${name}.jsonl`),
    expected: JSON.parse(readFileSync(join(folder, `${name}.expected.json`), 'utf8')),
  }));
}

function agrees(key: string, actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected) && typeof actual === 'number')
    return actual >= expected[0] && actual <= expected[1];
  if (key.endsWith('_at') && typeof actual === 'string' && typeof expected === 'string') {
    return Math.abs(Date.parse(actual) - Date.parse(expected)) <= 20_000;
  }
  if (typeof actual !== 'number' || typeof expected !== 'number') return actual === expected;
  if (key.endsWith('_mps')) return Math.abs(actual - expected) <= 0.1;
  if (/_(m|wh)$/.test(key)) return Math.abs(actual - expected) <= Math.max(20, Math.abs(expected) * 0.005);
  return actual === expected;
}

/** The wanted keys of a record. A value within tolerance becomes the wanted one, so that only real differences show. */
export function asWanted(record: Record<string, unknown>, want: Record<string, unknown>) {
  return Object.fromEntries(
    Object.entries(want).map(([key, value]) => [key, agrees(key, record[key], value) ? value : record[key]]),
  );
}

/**
 * Compares records, in any order, with an expected history: times within 20 s, speeds within 0.1 m/s, and distance
 * and energy within 0.5 % or 20 units, whichever is more. `[low, high]` stands for any number in that range.
 */
export function expectHistory(actual: Actual, expected: Expected): void {
  for (const kind of KINDS) {
    const wanted = expected[kind];
    if (!wanted) continue;
    const inOrder = [...actual[kind]].sort((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at));
    const compared = inOrder.map((record, index) =>
      wanted[index] ? asWanted(record, wanted[index]) : record,
    );
    expect(compared, kind).toEqual(wanted);
  }
}

import { expect, test } from 'vitest';
import { createTerminal } from '../../src/cli/tasks/terminal.js';
import { SECOND } from '../../src/domain/time.js';

test('progress gives the time left at the pace since it began, and is silent for quick work', () => {
  const written: string[] = [];
  const stream = { write: (text: string) => written.push(text) };
  let now = 0;
  const terminal = createTerminal({ stdout: stream, stderr: stream }, { now: () => now });
  for (const [second, fraction] of [
    [0, 0.25],
    [1, 0.3],
    [20, 0.5],
    [60, 1],
  ] as const) {
    now = second * SECOND;
    terminal.progress('a.csv', fraction);
  }
  expect(written).toEqual(['a.csv: 50%, about 40 s left\n']);
});

import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { csvFile, guardCell, unguardCell } from '../../src/platform/csv.js';

it.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t1', '\r1', ' =1', '＝1', "'=1"])('keeps %j text', (cell) => {
  expect(guardCell(cell)).toBe(`'${cell}`);
});

it('gives back any text that it guarded', () => {
  const cells = fc.string({ unit: fc.constantFrom(..."'=+-@\t 1.ea"), maxLength: 5 });
  fc.assert(
    fc.property(cells, (cell) => unguardCell(guardCell(cell)) === cell),
    { seed: 1, numRuns: 5000 },
  );
});

it('writes negative numbers, unknowns, lists and separators', async () => {
  const rows = [
    [{ a: -1.5, b: null }],
    [],
    [
      { a: ['x'], b: 'x;=1' },
      { a: -1e-7, b: '=A1' },
    ],
  ];
  expect(await text(csvFile(['a', 'b'], Readable.from(rows)))).toBe(
    `a,b\r\n-1.5,\r\n"[""x""]","x;=1"\r\n-1e-7,'=A1\r\n`,
  );
});

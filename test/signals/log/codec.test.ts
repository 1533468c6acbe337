import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../../src/signals/log/chunk/codec.js';
import { anyEntries } from './arbitraries.js';

const series = (value: (index: number) => unknown) =>
  Array.from({ length: 256 }, (_, index) => ({
    ts: 1_770_000_000_000_000 + index * 1_000_000 + ((index * 7919) % 900),
    value: value(index) as number,
    source: 0,
  }));

test('a chunk gives back every bit of what went in', () => {
  fc.assert(
    fc.property(anyEntries, (entries) => void expect(unpack(pack(entries))).toEqual(entries)),
    { seed: 8, numRuns: 500 },
  );
});

test.each([
  ['a speed in tenths of mph', (i: number) => (Math.round(400 + 90 * Math.sin(i / 9)) / 10) * 0.44704, 3.5],
  ['a position', (i: number) => ({ latitude: (52e6 + i * 131) / 1e6, longitude: (13e6 - i * i) / 1e6 }), 4.5],
  ['a gear', (i: number) => 'PDR'[i % 3], 3.5],
  ['a single-precision reading', (i: number) => Math.fround(70 - i / 97) * 1000, 5],
  ['an odometer with every digit', (i: number) => (43139.46197802895 + Math.sqrt(i) / 3) * 1609.344, 9],
])('%s with jittery times takes few bytes', (_name, value, most) => {
  const { data, others } = pack(series(value));
  expect((data.length + JSON.stringify(others).length) / 256).toBeLessThan(most);
});

test('a cut-off chunk is an error, never fewer samples', () => {
  const { data, others } = pack(series((index) => index * index));
  for (let length = 0; length < data.length; length++) {
    expect(() => unpack({ data: data.subarray(0, length), others })).toThrow(/damaged/);
  }
});

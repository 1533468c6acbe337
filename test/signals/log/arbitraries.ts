import fc from 'fast-check';
import type { Entry } from '../../../src/signals/log/chunk/codec.js';

const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const decimal = fc.integer({ min: -1e7, max: 1e7 }).map((whole) => whole / 100);
const position = (part: fc.Arbitrary<number>) =>
  fc.tuple(part, part).map(([latitude, longitude]) => ({ latitude, longitude }));
const families: fc.Arbitrary<unknown>[] = [
  double,
  decimal,
  decimal.map((value) => value * 1609.344),
  decimal.map((value) => value / 3.6),
  decimal.map((value) => Math.fround(value) * 0.44704),
  fc.constantFrom(Math.PI, Math.E * 1e9, -1 / 3),
  position(decimal),
  position(double),
  fc.constantFrom(
    null,
    true,
    false,
    'D',
    '12',
    '',
    'ü\n"',
    [1, 'a'],
    { latitude: 1 },
    { latitude: 1, longitude: 2, z: 3 },
  ),
];

export const anyValue = fc.oneof(...families);

/** One field's entries in time order: of one family of values, or mixed. */
export const anyEntries: fc.Arbitrary<Entry[]> = fc
  .constantFrom(...families, anyValue)
  .chain((value) =>
    fc.uniqueArray(fc.tuple(fc.integer({ min: 0, max: 2 ** 52 }), value, fc.constantFrom(0, 0, -1, 7)), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
      selector: ([ts]) => ts,
    }),
  )
  .map((rows) =>
    rows.sort(([a], [b]) => a - b).map(([ts, value, source]) => ({ ts, value, source }) as Entry),
  );

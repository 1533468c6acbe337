import { type ColumnReader, type ColumnWriter, DamagedChunk } from './columns.js';

// Most stored numbers are a short decimal times a unit's factor, so the decimal's digits are kept and the
// product is made again on reading. A form is used only if it gives back every bit of every number.

/** Part of the stored format, and repeated in the SQL function `unpack_signals`: only append to it. */
const UNITS: readonly (readonly [times: number, over: number])[] = [
  [1, 1],
  [1609.344, 1],
  [0.44704, 1],
  [1000, 1],
  [100_000, 1],
  [3600, 1],
  [60, 1],
  [1, 3.6],
];

/** In place of a count of decimals: the two columns hold a double's fraction, and its sign and exponent. */
const BINARY = 15;
const POWERS = Array.from({ length: BINARY }, (_, digits) => Number(`1e${digits}`));
const LARGEST_DECIMAL = 2 ** 50;
const bits = new DataView(new ArrayBuffer(8));

function asDecimals(values: readonly number[], times: number, over: number): [number, number[]] | null {
  for (const [digits, power] of POWERS.entries()) {
    const scaled: number[] = [];
    for (const value of values) {
      const whole = Math.round(((value * over) / times) * power);
      if (Math.abs(whole) > LARGEST_DECIMAL) return null;
      if (((whole / power) * times) / over !== value) break;
      scaled.push(whole);
    }
    if (scaled.length === values.length) return [digits, scaled];
  }
  return null;
}

function writeBinary(writer: ColumnWriter, values: readonly number[]): void {
  // Single-precision readings leave zeros at the end of the fraction, which the column's step removes.
  const single = UNITS.findIndex(([times, over]) =>
    values.every((value) => (Math.fround((value * over) / times) * times) / over === value),
  );
  const [times, over] = UNITS[single] ?? [1, 1];
  const fractions: number[] = [];
  const exponents: number[] = [];
  for (const value of values) {
    bits.setFloat64(0, single < 0 ? value : Math.fround((value * over) / times));
    fractions.push((bits.getUint32(0) & 0xf_ffff) * 2 ** 32 + bits.getUint32(4));
    exponents.push(bits.getUint32(0) >>> 20);
  }
  writer.unsigned(Math.max(single, 0) * 16 + BINARY);
  writer.column(fractions);
  writer.column(exponents);
}

/** Written as the form (16 times the unit, plus the decimals) and two columns. */
export function writeNumbers(writer: ColumnWriter, values: readonly number[]): void {
  for (const [unit, [times, over]] of UNITS.entries()) {
    const decimals = asDecimals(values, times, over);
    if (!decimals) continue;
    writer.unsigned(unit * 16 + decimals[0]);
    writer.column(decimals[1]);
    writer.column([]);
    return;
  }
  writeBinary(writer, values);
}

export function readNumbers(reader: ColumnReader): number[] {
  const form = reader.unsigned();
  const unit = UNITS[Math.floor(form / 16)];
  if (!unit) throw new DamagedChunk('its unit is unknown');
  const [times, over] = unit;
  const power = POWERS[form % 16];
  const wholes = reader.column();
  const exponents = reader.column();
  if (power !== undefined) return wholes.map((whole) => ((whole / power) * times) / over);
  return wholes.map((fraction, index) => {
    bits.setUint32(0, (exponents[index] ?? 0) * 2 ** 20 + Math.floor(fraction / 2 ** 32));
    bits.setUint32(4, fraction % 2 ** 32);
    const value = (bits.getFloat64(0) * times) / over;
    if (!Number.isFinite(value)) throw new DamagedChunk('a number is not finite');
    return value;
  });
}

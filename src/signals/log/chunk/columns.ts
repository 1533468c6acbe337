// A column of integers, as varints: its length, its first value, a typical difference between neighbours,
// a step, and then each difference's distance from the typical one, in steps. A step of 0 means that
// all differences are the typical one. Values must lie within 2^52 of each other and of zero.

/** Far above what is written, so that damaged bytes cannot ask for much memory. */
const LONGEST_COLUMN = 65_536;
const LARGEST_BIASED = 2 ** 50;

export class DamagedChunk extends Error {
  constructor(fault: string) {
    super(`A chunk of stored signals is damaged: ${fault}.`);
  }
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}

/** The median of a few. */
function typicalOf(differences: Float64Array): number {
  for (const difference of differences) if (Math.abs(difference) > LARGEST_BIASED) return 0;
  const stride = Math.ceil(differences.length / 9);
  const few: number[] = [];
  for (let index = 0; index < differences.length; index += stride) few.push(differences[index] as number);
  return few.sort((a, b) => a - b)[few.length >> 1] ?? 0;
}

export class ColumnWriter {
  private readonly bytes: number[] = [];

  unsigned(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.bytes.push((rest & 127) | 128);
    this.bytes.push(rest & 127);
  }

  column(values: readonly number[]): void {
    this.unsigned(values.length);
    if (values.length === 0) return;
    this.signed(values[0] as number);
    if (values.length === 1) return;
    const differences = new Float64Array(values.length - 1);
    for (let index = 0; index < differences.length; index++) {
      differences[index] = (values[index + 1] as number) - (values[index] as number);
    }
    const typical = typicalOf(differences);
    let step = 0;
    for (const difference of differences) {
      if (step !== 1 && difference !== typical) step = greatestDivisor(Math.abs(difference - typical), step);
    }
    this.signed(typical);
    this.unsigned(step);
    if (step > 0) for (const difference of differences) this.signed((difference - typical) / step);
  }

  finish(): Buffer {
    return Buffer.from(this.bytes);
  }

  private signed(value: number): void {
    this.unsigned(value < 0 ? -2 * value - 1 : 2 * value);
  }
}

export class ColumnReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  unsigned(): number {
    let value = 0;
    for (let weight = 1; weight <= 2 ** 49; weight *= 128) {
      const byte = this.bytes[this.position++];
      if (byte === undefined) throw new DamagedChunk('it ends early');
      value += (byte & 127) * weight;
      if (value > Number.MAX_SAFE_INTEGER) break;
      if (byte < 128) return value;
    }
    throw new DamagedChunk('a number is too long');
  }

  column(): number[] {
    const length = this.unsigned();
    if (length > LONGEST_COLUMN) throw new DamagedChunk('a column is too long');
    if (length === 0) return [];
    let value = this.signed();
    const values = [value];
    if (length === 1) return values;
    const typical = this.signed();
    const step = this.unsigned();
    while (values.length < length) {
      value += step === 0 ? typical : typical + step * this.signed();
      if (!Number.isSafeInteger(value)) throw new DamagedChunk('a number is too large');
      values.push(value);
    }
    return values;
  }

  private signed(): number {
    const value = this.unsigned();
    return (value & 1) === 0 ? value / 2 : -(value + 1) / 2;
  }
}

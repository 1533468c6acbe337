import type { Coordinates, SignalValue } from '../../../domain/signals/types.js';
import type { Micros } from '../../../domain/time.js';
import { ColumnReader, ColumnWriter, DamagedChunk } from './columns.js';
import { readNumbers, writeNumbers } from './numbers.js';

// A chunk is the columns of times, sources and kinds, then the numbers, latitudes and longitudes. It is not
// deflated, so that SQL can read it too (`unpack_signals`, behind the view `reporting.signals`).

export interface Entry {
  ts: Micros;
  value: SignalValue;
  /** 0 is the stream, -1 a poll, and anything above 0 an import. */
  source: number;
}

export interface Packed {
  data: Buffer;
  /** Each distinct value that is neither among the numbers nor a position. */
  others: SignalValue[] | null;
}

const NUMBER = 0;
const POSITION = 1;
const FIRST_OTHER = 2;
/** A chunk with this many samples for each distinct number may be smaller with them listed. */
const REPETITIVE = 6;

function isPosition(value: SignalValue): value is Coordinates {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return (
    typeof value.latitude === 'number' &&
    typeof value.longitude === 'number' &&
    Object.keys(value).length === 2
  );
}

function packAs(entries: readonly Entry[], listNumbers: boolean): Packed {
  const numbers: number[] = [];
  const latitudes: number[] = [];
  const longitudes: number[] = [];
  const others: SignalValue[] = [];
  const kindByText = new Map<string, number>();
  const kinds = entries.map(({ value }) => {
    if (typeof value === 'number' && !listNumbers) {
      numbers.push(value);
      return NUMBER;
    }
    if (isPosition(value)) {
      latitudes.push(value.latitude);
      longitudes.push(value.longitude);
      return POSITION;
    }
    const text = JSON.stringify(value);
    if (!kindByText.has(text)) kindByText.set(text, FIRST_OTHER + others.push(value) - 1);
    return kindByText.get(text) as number;
  });
  const writer = new ColumnWriter();
  writer.column(entries.map(({ ts }) => ts));
  writer.column(entries.map(({ source }) => source));
  writer.column(kinds);
  for (const series of [numbers, latitudes, longitudes]) writeNumbers(writer, series);
  return { data: writer.finish(), others: others.length > 0 ? others : null };
}

function sizeOf({ data, others }: Packed): number {
  return data.length + JSON.stringify(others).length;
}

export function pack(entries: readonly Entry[]): Packed {
  const plain = packAs(entries, false);
  if (plain.data.length < 5 * entries.length || typeof entries[0]?.value !== 'number') return plain;
  if (new Set(entries.map(({ value }) => value)).size * REPETITIVE > entries.length) return plain;
  const listed = packAs(entries, true);
  return sizeOf(listed) < sizeOf(plain) ? listed : plain;
}

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new DamagedChunk('a value is missing');
  return value;
}

export function unpack({ data, others }: Packed): Entry[] {
  const reader = new ColumnReader(data);
  const times = reader.column();
  if (times.length === 0) throw new DamagedChunk('it is empty');
  const sources = reader.column();
  const kinds = reader.column();
  const numbers = readNumbers(reader);
  const latitudes = readNumbers(reader);
  const longitudes = readNumbers(reader);
  let number = 0;
  let position = 0;
  const next = (kind: number): SignalValue => {
    if (kind === NUMBER) return present(numbers[number++]);
    if (kind !== POSITION) return present(others?.[kind - FIRST_OTHER]);
    return { latitude: present(latitudes[position]), longitude: present(longitudes[position++]) };
  };
  return times.map((ts, index) => ({
    ts,
    value: next(present(kinds[index])),
    source: present(sources[index]),
  }));
}

import type { ColumnSource, ParquetWriter } from 'hyparquet-writer';
import type { Signal, SignalValue } from '../../../domain/signals/index.js';
import { PARQUET_COLUMNS } from './signal-rows.js';

const GROUP_ROWS = 50_000;

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
const SCHEMA: ParquetWriter['schema'] = [
  { name: 'root', num_children: PARQUET_COLUMNS.length },
  { name: 'vin', ...TEXT, repetition_type: 'REQUIRED' },
  {
    name: 'timestamp',
    type: 'INT64',
    converted_type: 'TIMESTAMP_MICROS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MICROS' },
    repetition_type: 'REQUIRED',
  },
  { name: 'field', ...TEXT, repetition_type: 'REQUIRED' },
  { name: 'number', type: 'DOUBLE', repetition_type: 'OPTIONAL' },
  { name: 'text', ...TEXT, repetition_type: 'OPTIONAL' },
  { name: 'boolean', type: 'BOOLEAN', repetition_type: 'OPTIONAL' },
  { name: 'json', ...TEXT, repetition_type: 'OPTIONAL' },
];

function columnsOf(signals: Signal[]): ColumnSource[] {
  const only = (type: string): SignalValue[] =>
    signals.map(({ value }) => (typeof value === type ? value : null));
  return [
    { name: 'vin', data: signals.map(({ vin }) => vin) },
    { name: 'timestamp', data: signals.map(({ ts }) => BigInt(ts)), encoding: 'DELTA_BINARY_PACKED' },
    { name: 'field', data: signals.map(({ field }) => field) },
    // A dictionary would take 0 and -0 for one value.
    { name: 'number', data: only('number'), encoding: 'PLAIN' },
    { name: 'text', data: only('string') },
    { name: 'boolean', data: only('boolean') },
    { name: 'json', data: only('object').map((value) => value && JSON.stringify(value)) },
  ];
}

/** Holds one row group at a time. */
export async function* parquetFile(batches: AsyncIterable<Signal[]>): AsyncGenerator<Uint8Array> {
  const { ByteWriter, ParquetWriter } = await import('hyparquet-writer');
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema: SCHEMA });
  let group: Signal[] = [];

  async function writeGroup(): Promise<void> {
    if (group.length > 0) await parquet.write({ columnData: columnsOf(group), rowGroupSize: group.length });
    group = [];
  }
  function takeBytes(): Uint8Array {
    const bytes = writer.getBytes().slice();
    // Its `offset` goes on counting, as the footer needs.
    writer.index = 0;
    return bytes;
  }

  for await (const batch of batches) {
    group.push(...batch);
    if (group.length < GROUP_ROWS) continue;
    await writeGroup();
    yield takeBytes();
  }
  await writeGroup();
  await parquet.finish();
  yield takeBytes();
}

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { MOST_JSON_VALUES, parseJson } from '../../src/domain/json.js';
import { decodeEntry, decodeMessage } from '../../src/domain/signals/index.js';
import { readDate } from '../../src/features/transfer/imports/sources/dates.js';
import { teslaFi } from '../../src/features/transfer/imports/sources/teslafi/index.js';
import { openDump } from '../../src/features/transfer/imports/sources/teslamate/dump.js';
import { teslaMateDump } from '../../src/features/transfer/imports/sources/teslamate/index.js';
import { decodeParquet } from '../../src/features/transfer/imports/sources/voltrail/parquet-process.js';
import { frame } from '../../src/platform/backup/format.js';
import { inspectBackup } from '../../src/platform/backup/read.js';
import { writeWhole } from '../../src/platform/files.js';
import { Translator } from '../../src/signals/bridge/translator.js';
import { csvNumber } from '../../src/signals/files/csv.js';
import { readSignalFile } from '../../src/signals/files/index.js';
import { unpack } from '../../src/signals/log/chunk/codec.js';
import { ColumnWriter, DamagedChunk } from '../../src/signals/log/chunk/columns.js';
import { checkSource } from './oracle.js';
import { JSON_LINES, NOW, TESLAFI, TESLAMATE, VIN } from './samples.js';

const folder = mkdtempSync(join(tmpdir(), 'voltrail-regressions-'));
afterAll(() => rmSync(folder, { recursive: true }));

const OPTIONS = { now: NOW, timezone: 'UTC' };
let files = 0;
function fileOf(content: string | Uint8Array): string {
  const path = join(folder, String(files++));
  writeFileSync(path, content);
  return path;
}

test('the bridge passes on a position that has a deeply nested extra member', () => {
  const extra = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
  const datum = `{"key":"Location","value":{"locationValue":{"latitude":1,"longitude":2,"extra":${extra}}}}`;
  const record = Buffer.from(`{"vin":"${VIN}","createdAt":"2025-01-01T00:00:00Z","data":[${datum}]}`);
  const messages = new Translator('t').translate('V', record);
  expect(messages.map(({ topic, payload }) => decodeMessage(topic, payload, 't', NOW))).toMatchObject([
    { field: 'Location', value: { latitude: 1, longitude: 2 } },
  ]);
});

test('an endless list costs one refusal', async () => {
  expect(decodeEntry({ data: Array(50_001).fill(0) }, NOW)).toHaveLength(1);
  const refusals = [];
  for await (const batch of readSignalFile(fileOf(`${JSON_LINES[1]}[${'0,'.repeat(300_000)}0]`), NOW)) {
    refusals.push(...batch.refusals);
  }
  expect(refusals).toEqual([{ line: 2, reason: 'The list has over 300000 items.' }]);
});

test.each([
  ['no entries', [], 0],
  ['a time beyond exact integers', [2 ** 52 - 1, 2 ** 52 + 2 ** 51, 2 ** 53], 0],
  ['an infinite number', [1], 2047],
])('a chunk with %s is damaged', (_, times, exponent) => {
  const writer = new ColumnWriter();
  const zeros = times.map(() => 0);
  for (const column of [times, zeros, zeros]) writer.column(column);
  for (let series = 0; series < 3; series++) {
    writer.unsigned(15);
    writer.column(zeros);
    writer.column(zeros.map(() => exponent));
  }
  expect(() => unpack({ data: writer.finish(), others: null })).toThrow(DamagedChunk);
});

test('a number that overflows is no number', () => {
  expect([csvNumber('1e999', false), csvNumber('9'.repeat(500), false)]).toEqual([undefined, undefined]);
});

test('a date with a long run of spaces is refused without a hang', () => {
  expect(readDate(`2025-03-24${' '.repeat(2_000_000)}x`)).toBeNull();
});

test("an absurd odometer leaves TeslaFi's totals finite", async () => {
  const path = fileOf(TESLAFI.toString().replace('1000.5', '1e308'));
  expect(await checkSource(teslaFi.read(path, OPTIONS))).toBe(true);
});

test('a dump whose small table is a flood of junk is refused', async () => {
  const path = fileOf(TESLAMATE.toString().replace('Blitz\n', `Blitz\n${'x\n'.repeat(100_001)}`));
  await expect(teslaMateDump.read(path, OPTIONS).next()).rejects.toThrow('lines of the table cars');
});

test('so is one whose large table is, before anything is imported', async () => {
  const path = fileOf(
    TESLAMATE.toString().replace(/^COPY public.positions .*\n/m, `$&${'x\n'.repeat(100_001)}`),
  );
  await expect(teslaMateDump.read(path, OPTIONS).next()).rejects.toThrow('lines of the table positions');
});

test("a dump's small tables cannot fill the memory", async () => {
  await expect(openDump(fileOf(TESLAMATE), 100)).rejects.toThrow('too large to hold in memory');
});

test('a flood of brackets is refused before it is parsed, unless it is inside a string', async () => {
  const flood = '['.repeat(MOST_JSON_VALUES + 1);
  expect(parseJson(JSON.stringify([`"${flood}\\`]))).toHaveLength(1);
  const refusals = [];
  for await (const batch of readSignalFile(fileOf(`${JSON_LINES[1]}["\\\\",${flood}`), NOW)) {
    refusals.push(...batch.refusals);
  }
  expect(refusals).toEqual([{ line: 2, reason: 'The line has over 2000000 values.' }]);
  const backup = fileOf('');
  await writeWhole(backup, frame([`${flood}\n`]));
  await expect(inspectBackup(backup)).rejects.toThrow('too many values');
});

test.each(['a\0', 'a\ud800'])('a backup with a table named %j is refused', async (name) => {
  const header = {
    schema_version: 1,
    voltrail_version: '1',
    created_at: '2026-03-02T00:00:00Z',
    sequences: [],
  };
  const inspect = async (name: string) => {
    const [path, tables] = [fileOf(''), [{ name, columns: ['id'], rows: 0 }]];
    await writeWhole(path, frame([`${JSON.stringify({ ...header, tables })}\n`]));
    return inspectBackup(path);
  };
  expect((await inspect('a')).tables).toEqual([{ name: 'a', rows: 0 }]);
  await expect(inspect(name)).rejects.toThrow('header');
});

test('a Parquet page that claims 2^31 values is refused before it is decoded', async () => {
  const { parquetWriteBuffer } = await import('hyparquet-writer');
  const data = Array.from({ length: 77 }, (_, index) => `text ${index}`);
  const bytes = Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'vin', data, encoding: 'PLAIN' }] }));
  // The first 77 as a Thrift integer is the page's count of values.
  const count = bytes.indexOf('159a01', 0, 'hex') + 1;
  const parts = [bytes.subarray(0, count), Buffer.from('feffffff0f', 'hex'), bytes.subarray(count + 2)];
  await expect(decodeParquet(fileOf(Buffer.concat(parts)), ['vin']).next()).rejects.toThrow(
    'the length of a page is out of range',
  );
});

test('a Parquet footer without its members gets no message of the engine', async () => {
  const path = fileOf(Buffer.from('PAR1\0\x01\0\0\0PAR1', 'latin1'));
  await expect(decodeParquet(path, ['vin']).next()).rejects.toThrow(/not compressed with Snappy\.$/);
});

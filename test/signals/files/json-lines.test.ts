import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { formatTimestamp, toMicros } from '../../../src/domain/time.js';
import { readSignalFile } from '../../../src/signals/files/index.js';
import { MAX_LINE_BYTES } from '../../../src/signals/files/text-file.js';

const folder = mkdtempSync(join(tmpdir(), 'voltrail-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

const now = toMicros('2026-03-02T06:30:00Z');
const signal = (value: string, ts = now) => ({ vin: '5YJ3E1EA7KF000001', field: 'VehicleName', value, ts });
const entry = (value: string, ts = now) => ({ ...signal(value), ts: formatTimestamp(ts) });
const line = (value: string, ts = now) => JSON.stringify(entry(value, ts));
const many = (count: number) =>
  Array.from({ length: count }, (_, i) => `${line(`${i}`, now + i)}\n`).join('');

function save(content: string | Buffer) {
  const path = join(folder, 'signals.jsonl');
  writeFileSync(path, content);
  return path;
}

async function read(path: string) {
  const batches = [];
  for await (const batch of readSignalFile(path, now)) batches.push(batch);
  return {
    batches,
    signals: batches.flatMap((b) => b.signals),
    refusals: batches.flatMap((b) => b.refusals),
  };
}

const TEXT = `${line('Zoë')}\n${line('🚗')}\n`;
const LIST = [entry('Zoë'), entry('🚗')];
const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

test.each(
  Object.entries({
    plain: TEXT,
    'no final newline': TEXT.trim(),
    'byte order marks': `\uFEFF${line('Zoë')}\n\uFEFF${line('🚗')}`,
    CRLF: TEXT.replaceAll('\n', '\r\n'),
    CR: TEXT.replaceAll('\n', '\r'),
    'blank lines': `\n${TEXT.replaceAll('\n', '\n \t\n')}`,
    'UTF-16 LE': utf16(),
    'UTF-16 BE': utf16().swap16(),
    gzip: gzipSync(TEXT),
    'gzipped UTF-16': gzipSync(utf16()),
    'an array': JSON.stringify(LIST),
    'an indented array': JSON.stringify(LIST, null, 2),
    'an array with an entry a line': `[${line('Zoë')},\n${line('🚗')}]`,
    'an ingest body with an entry a line': `{"signals":[${line('Zoë')},\n${line('🚗')}\n]}`,
    'files joined without a line end': line('Zoë') + line('🚗'),
    'indented objects in a row': LIST.map((one) => JSON.stringify(one, null, 2)).join('\n'),
    'an ingest body': JSON.stringify({ signals: LIST }, null, 2),
  }),
)('reads %s', async (_name, content) => {
  expect(await read(save(content))).toMatchObject({ signals: [signal('Zoë'), signal('🚗')], refusals: [] });
});

test('names each bad line and keeps the rest', async () => {
  const lines = [
    '{"vin":"5YJ',
    line('first'),
    '',
    '\0\0\0',
    line('Zoë'),
    'x'.repeat(MAX_LINE_BYTES + 1),
    `[${line('listed')},{"field":"Soc"}]`,
    line('last'),
  ];
  const { signals, refusals } = await read(save(Buffer.from(lines.join('\r\n'), 'latin1')));
  expect(signals.map(({ value }) => value)).toEqual(['first', 'listed', 'last']);
  expect(refusals).toEqual([
    { line: 1, reason: expect.stringContaining('not valid JSON') },
    { line: 4, reason: expect.stringContaining('NUL') },
    { line: 5, reason: expect.stringContaining('UTF-8') },
    { line: 6, reason: expect.stringContaining('16 MB') },
    { line: 7, reason: expect.stringMatching(/^Entry 2: The VIN/) },
  ]);
});

test('a replacement character that the file really holds is kept', async () => {
  expect(await read(save(line('\uFFFD')))).toMatchObject({ signals: [signal('\uFFFD')], refusals: [] });
});

test('a CRLF that straddles two reads is one line ending', async () => {
  const { refusals } = await read(save(`${line('a').padEnd(64 * 1024 - 1)}\r\nbad`));
  expect(refusals).toMatchObject([{ line: 2 }]);
});

test('streams a long file in batches, with its progress', async () => {
  const content = many(12_000);
  const { batches } = await read(save(content));
  expect(batches.map((batch) => batch.signals.length)).toEqual([5000, 5000, 2000]);
  expect(batches[0]?.bytesRead).toBeLessThan(content.length);
  expect(batches[2]?.bytesRead).toBe(content.length);
});

test('keeps what it could read of a cut-off gzip file, and says where it stopped', async () => {
  const whole = gzipSync(many(12_000));
  const { signals, refusals } = await read(save(whole.subarray(0, whole.length / 2)));
  expect(signals.length).toBeGreaterThan(4000);
  expect(refusals).toEqual([{ line: signals.length + 1, reason: expect.stringContaining('cut off') }]);
});

test.each<[string, () => string]>([
  ['no such file', () => join(folder, 'missing')],
  ['a folder', () => folder],
  ['it is empty', () => save('')],
  ['it is empty', () => save('\n \r\n')],
  ['list of signals is empty', () => save('[]')],
  ['binary', () => save(Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0xff]))],
  ['gzip data is damaged', () => save(Buffer.from([0x1f, 0x8b, 1, 2, 3, 4]))],
  ['format is unknown', () => save('Date,speed\n12\n')],
  ['format is unknown', () => save('{"type":"FeatureCollection"}')],
  ['format is unknown', () => save('a,b\n'.repeat(50_000))],
  ['jq -c', () => save(JSON.stringify(LIST, null, 2).slice(0, -5))],
])('stops before any batch, naming the file: %s', async (cause, make) => {
  const path = make();
  await expect(readSignalFile(path, now).next()).rejects.toMatchObject({
    name: 'OperatorError',
    message: expect.toSatisfy((text: string) => text.includes(path) && text.includes(cause)),
  });
});

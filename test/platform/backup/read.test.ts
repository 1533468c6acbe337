import { createHash } from 'node:crypto';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { frame } from '../../../src/platform/backup/format.js';
import { inspectBackup } from '../../../src/platform/backup/index.js';
import { writeWhole } from '../../../src/platform/files.js';
import { craftBackup } from '../../support/backups.js';

const folder = await mkdtemp(join(tmpdir(), 'voltrail-backup-'));
afterAll(() => rm(folder, { recursive: true }));
const path = join(folder, 'file.voltrail');
const tables = [{ name: 'addresses', columns: ['cell', 'label'], rows: 2 }];
const rows = [
  ['a', 'Århus\n'],
  ['b', null],
];
await craftBackup(path, { tables }, rows);
const whole = await readFile(path);

async function inspect(bytes: Uint8Array | string) {
  await writeFile(path, bytes);
  return inspectBackup(path);
}

test('describes a whole file', async () => {
  expect(await inspect(whole)).toMatchObject({
    size_bytes: whole.length,
    checksum: createHash('sha256').update(whole).digest('hex'),
    tables: [{ name: 'addresses', rows: 2 }],
  });
});

test('refuses it when cut off anywhere, or with any byte changed', async () => {
  for (let at = 1; at < whole.length; at++) {
    await expect(inspect(whole.subarray(0, at))).rejects.toThrow('is cut off');
    await expect(inspect(whole.map((byte, index) => (index === at ? byte ^ 1 : byte)))).rejects.toThrow(
      `${path} is `,
    );
  }
});

test.each([
  ['is empty', ''],
  ['is not a Voltrail backup', 'drop table vehicles;'],
  ['unpack it first', gzipSync(whole)],
  ['as text', Buffer.from(whole.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')],
  ['checksum does not match', whole.map((byte, index) => (index === 40 ? ~byte : byte))],
  ['(format 2, against 1)', 'VOLTRAIL BACKUP 2\nwhatever comes'],
])('says of a file: %s', (message, bytes) => expect(inspect(bytes)).rejects.toThrow(message));

test.each([
  ['(schema 9999', { tables, schema_version: 9999 }, rows],
  ['fewer rows', { tables }, rows.slice(1)],
  ['more rows', { tables }, [...rows, ...rows]],
  ['does not fit', { tables }, [['a'], ['b']]],
  ['header is not valid', { tables: 'all' }, rows],
])('says of contents under a right checksum: %s', async (message, header, given) => {
  await craftBackup(path, header, given);
  await expect(inspectBackup(path)).rejects.toThrow(message);
});

test('names a missing file and a folder', async () => {
  await expect(inspectBackup(join(folder, 'none'))).rejects.toThrow('no such file');
  await expect(inspectBackup(folder)).rejects.toThrow('is not a file');
});

test('a source that fails midway leaves the earlier file', async () => {
  function* failing() {
    yield 'first\n';
    throw new Error('The database went away');
  }
  await writeFile(path, whole);
  await expect(writeWhole(path, frame(failing()))).rejects.toThrow('went away');
  expect(await readdir(folder)).toEqual(['file.voltrail']);
  expect(await readFile(path)).toEqual(whole);
});

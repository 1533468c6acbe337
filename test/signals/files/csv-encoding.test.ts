import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readCsv } from '../../../src/signals/files/csv.js';

const READ_BYTES = 64 * 1024;
const folder = mkdtempSync(join(tmpdir(), 'voltrail-csv-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function namesIn(path: string): Promise<unknown[]> {
  const names = [];
  for await (const { cells } of readCsv(path, (columns) => columns.includes('name'))) names.push(cells.name);
  return names;
}

test.each(['latin1', 'utf8'] as const)(
  '%s letters survive at the end of a read and of the file',
  async (encoding) => {
    const start = 'pad,name\n'.padEnd(READ_BYTES - ',Caf'.length - 1, 'x');
    const path = join(folder, encoding);
    writeFileSync(path, `${start},Café\nx,René`, encoding);
    expect(await namesIn(path)).toEqual(['Café', 'René']);
  },
);

test('a missing file and a folder are named as such', async () => {
  await expect(namesIn(join(folder, 'none'))).rejects.toThrow('there is no such file');
  await expect(namesIn(folder)).rejects.toThrow('it is a folder');
});

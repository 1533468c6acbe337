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

test.each(['latin1', 'utf8'] as const)(
  '%s letters survive after a long stretch of ASCII',
  async (encoding) => {
    const path = join(folder, encoding);
    writeFileSync(path, `pad,name\n${`${'x'.repeat(READ_BYTES)},Al\n`.repeat(20)}x,Señor\n`, encoding);
    expect((await namesIn(path)).at(-1)).toBe('Señor');
  },
);

test.each(['', 'x', 'xx'])('UTF-8 is told whichever byte of a character ends the sample: %j', async (pad) => {
  const path = join(folder, 'dense');
  const name = '€'.repeat(READ_BYTES);
  writeFileSync(path, `pad,name\n${pad},${name}\n`);
  expect(await namesIn(path)).toEqual([name]);
});

test('a row in another encoding than the rest is refused, not misread', async () => {
  const path = join(folder, 'mixed');
  const start = `pad,name\nx,Zoë\n${'x'.repeat(3 * READ_BYTES)},Al\n`;
  writeFileSync(path, Buffer.concat([Buffer.from(start), Buffer.from('x,René\n', 'latin1')]));
  const rows = [];
  for await (const { cells, fault } of readCsv(path, () => true)) rows.push(fault ?? cells.name);
  expect(rows).toEqual(['Zoë', 'Al', 'The line is not valid UTF-8.']);
});

test('a missing file and a folder are named as such', async () => {
  await expect(namesIn(join(folder, 'none'))).rejects.toThrow('there is no such file');
  await expect(namesIn(folder)).rejects.toThrow('it is a folder');
});

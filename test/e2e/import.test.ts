import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { VoltrailProcess } from '../support/process.js';
import { valuesOf } from './support/api.js';
import { createInstall, type Install } from './support/install.js';
import { jsonLines, range, reading, VIN } from './support/stream.js';

describe.for(['alone', 'beside a running server'])('voltrail import, %s', (mode) => {
  let install: Install;
  let running: VoltrailProcess | undefined;

  beforeAll(async () => {
    install = await createInstall();
    if (mode !== 'alone') running = await install.serve();
  });
  afterAll(() => install?.dispose());

  test('points out a misspelt field', async () => {
    const file = await install.write('misspelt.jsonl', jsonLines([{ ...reading(1), field: 'odometer' }]));
    const { stderr } = await install.run(['import', file]);
    expect(stderr).toContain('unknown field odometer. Did you mean Odometer?');
  });

  test('names the lines that it refuses, keeps the rest, and takes a repeat only once', async () => {
    const good = range(0, 3).map((index) => ({ ...reading(index), field: 'Kept' }));
    const content = [
      jsonLines([good[0]]),
      '{"vin": cut off\n',
      jsonLines([
        good[1],
        { ...reading(7), ts: '2025-02-30T00:00:00Z' },
        { ...reading(8), vin: 'short' },
        good[2],
      ]),
    ];
    const file = await install.write('mixed.jsonl', content.join(''));

    const { code, stdout, stderr } = await install.run(['import', file]);
    expect(code, stderr).toBe(0);
    const named = [...(stdout + stderr).matchAll(/(?:line |\.jsonl:)(\d+)/gi)].map(([, line]) =>
      Number(line),
    );
    expect(named).toEqual([2, 4, 5]);
    expect(stdout + stderr).toMatch(/3 refused/);
    expect((await install.run(['import', file])).code).toBe(0);

    const server = running ?? (await install.serve());
    expect(await valuesOf(server.url, VIN, 'Kept')).toEqual([0, 1, 2]);
    if (!running) await server.stop();
  });

  test.for([
    ['a picture', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00])],
    ['an empty file', ''],
  ] as const)('exits 1 for %s, and names it', async ([, content]) => {
    const { code, stderr } = await install.run(['import', await install.write('useless.jsonl', content)]);
    expect(code).toBe(1);
    expect(stderr).toContain('useless.jsonl');
  });

  test('exits 1 for a missing file, and names it', async () => {
    const { code, stderr } = await install.run(['import', 'missing.jsonl']);
    expect(code).toBe(1);
    expect(stderr).toContain('missing.jsonl');
  });
});

import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { useInstall } from '../e2e/support/install.js';
import { range, reading } from '../e2e/support/stream.js';
import { createEmbeddedEnvironment } from '../support/environment.js';
import { ANNOUNCE, launch, VOLTRAIL, whenReady } from '../support/process.js';

const COMMITS = 20;

test('strace shows the embedded database syncing its log before each acknowledgement', async () => {
  const install = await useInstall(createEmbeddedEnvironment);
  const trace = await install.write('trace', '');
  // -D keeps Voltrail our own child, so that signals reach it. -y prints the path of each descriptor.
  const strace = ['-D', '-f', '-y', '--seccomp-bpf', '--trace=fsync,fdatasync,write,writev', '-o', trace];
  const program = launch('strace', [...strace, process.execPath, VOLTRAIL], {
    cwd: install.env.DATA_DIR,
    env: { PATH: process.env.PATH, ...install.env, ...ANNOUNCE },
  });
  onTestFinished(async () => void (await program.kill()));
  const { url } = await whenReady(program);

  for (const index of range(0, COMMITS)) {
    const response = await fetch(`${url}/api/v1/telemetry/ingest`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ signals: [reading(index)] }),
    });
    expect(await response.json()).toMatchObject({ accepted: 1 });
  }
  await program.stop();

  const beforeEachReply = (await readFile(trace, 'utf8')).split('HTTP/1.1 200').slice(0, -1);
  const synced = beforeEachReply.map((calls) => /f(data)?sync\(\d+<[^>]*pg_wal/.test(calls));
  expect(synced).toEqual(Array(COMMITS).fill(true));
});

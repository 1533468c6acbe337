import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { systemClock } from '../../../src/platform/clock.js';
import { readFrames, toFrame } from '../../../src/signals/bridge/segment.js';
import { Spool, type SpoolOptions } from '../../../src/signals/bridge/spool.js';

let folder: string;
let logged: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'voltrail-spool-'));
  logged = '';
});
afterEach(() => rmSync(folder, { recursive: true, force: true }));

const never = new AbortController().signal;
const log = pino({}, { write: (line) => (logged += line) });
const open = (options: Partial<SpoolOptions> = {}) =>
  Spool.open({ folder, log, clock: systemClock, ...options });
const message = (n: number) => ({ topic: `t/${n}`, payload: Buffer.from(`\0${n}\n`) });
const messages = (count: number) => Array.from({ length: count }, (_, n) => message(n));

async function take(spool: Spool, count: number) {
  const taken = [];
  while (taken.length < count) {
    const segment = await spool.oldest(never);
    taken.push(...segment.messages);
    await segment.remove();
  }
  return taken;
}

test('keeps messages in order across a restart, and deletes segments only when told', async () => {
  const first = await open({ segmentBytes: 200 });
  for (const each of messages(100)) first.append(each);
  await first.oldest(never);
  await first.close();
  expect(readdirSync(folder).length).toBeGreaterThan(5);

  const second = await open();
  second.append(message(100));
  expect(await take(second, 101)).toEqual(messages(101));
  expect(readdirSync(folder)).toEqual([]);
});

test('loses nothing when reads and writes interleave', async () => {
  const spool = await open({ segmentBytes: 300 });
  const taking = take(spool, 300);
  for (const each of messages(300)) {
    spool.append(each);
    await new Promise(setImmediate);
  }
  expect(await taking).toEqual(messages(300));
});

test('a tail torn at any byte, or filled with zeros, costs only the last message', () => {
  const [whole, last] = [toFrame(message(0)), toFrame(message(1))];
  for (let length = 0; length < last.length; length++) {
    const torn = last.subarray(0, length);
    expect(readFrames(Buffer.concat([whole, torn]))).toEqual({ messages: [message(0)], tornBytes: length });
    expect(readFrames(Buffer.concat([whole, torn, Buffer.alloc(64)])).messages).toEqual([message(0)]);
  }
});

test('never appends behind a torn tail', async () => {
  writeFileSync(
    join(folder, '000000000007.spool'),
    Buffer.concat([toFrame(message(0)), Buffer.from('torn')]),
  );
  const spool = await open();
  spool.append(message(1));
  expect(await take(spool, 2)).toEqual(messages(2));
  expect(logged).toContain('torn end');
});

test('holds a bounded backlog while the disk fails, and counts what is over', async () => {
  const spool = await open({ maxPendingBytes: 3 * toFrame(message(0)).length });
  rmSync(folder, { recursive: true });
  for (const each of messages(5)) spool.append(each);
  await expect.poll(() => logged).toContain('Cannot write the spool');
  mkdirSync(folder);
  expect(await take(spool, 3)).toEqual(messages(3));
  expect(logged).toContain('"signals":2');
});

test('closing says so when messages never reached the disk', async () => {
  const spool = await open();
  rmSync(folder, { recursive: true });
  spool.append(message(0));
  await expect(spool.close()).rejects.toThrow('could not be written');
});

import { expect, test } from 'vitest';
import { PublishReader } from '../../../src/signals/mqtt/embedded/publish-reader.js';

const bytes = (...parts: (string | number[])[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const PING = bytes([0xc0, 0]);
const PLAIN = bytes([0x32, 7, 0, 1], 'a', [1, 2], 'hi');

function read(input: Buffer, chunkSize: number) {
  const taken: unknown[] = [];
  const passed: Buffer[] = [];
  const reader = new PublishReader({
    take: (topic, payload, id, retain) => topic !== 'x' && taken.push([topic, `${payload}`, id, retain]) > 0,
    pass: (part) => passed.push(part),
  });
  for (let at = 0; at < input.length; at += chunkSize) reader.feed(input.subarray(at, at + chunkSize));
  return { taken, passed: Buffer.concat(passed) };
}

test('messages are taken and other packets passed on, however the input is cut', () => {
  const long = 'z'.repeat(200);
  const input = Buffer.concat([PING, PLAIN, bytes([0x31, 0xcc, 1, 0, 2], 'é', long), PING, PLAIN]);
  const plain = ['a', 'hi', 258, false];
  for (let size = 1; size <= input.length; size++) {
    expect(read(input, size)).toEqual({
      taken: [plain, ['é', long, undefined, true], plain],
      passed: Buffer.concat([PING, PING]),
    });
  }
});

test.each([
  ['at QoS 2', bytes([0x34, 5, 0, 1], 'a', [0, 1])],
  ['that is declined', bytes([0x30, 3, 0, 1], 'x')],
  ['with no topic', bytes([0x30, 2, 0, 0])],
  ['with a topic longer than itself', bytes([0x30, 3, 0, 9], 'a')],
  ['with no room for its id', bytes([0x32, 3, 0, 1], 'a')],
  ['that is empty', bytes([0x30, 0])],
])('nothing overtakes a message %s', (_name, odd) => {
  for (const size of [1, 100]) {
    const { taken, passed } = read(Buffer.concat([PLAIN, odd, PLAIN]), size);
    expect([taken.length, passed]).toEqual([1, Buffer.concat([odd, PLAIN])]);
  }
});

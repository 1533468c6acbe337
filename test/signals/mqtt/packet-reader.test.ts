import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PacketReader } from '../../../src/signals/mqtt/embedded/packet-reader.js';

const bytes = (...parts: (string | number[])[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const PING = bytes([0xc0, 0]);
const PLAIN = bytes([0x32, 7, 0, 1], 'a', [1, 2], 'hi');

function read(input: Buffer, chunkSize: number, hasProperties = false) {
  const taken: unknown[] = [];
  const passed: Buffer[] = [];
  const reader = new PacketReader(1000, {
    take: (topic, payload, id, retain) => topic !== 'x' && taken.push([topic, `${payload}`, id, retain]) > 0,
    pass: (part) => passed.push(part),
  });
  reader.hasProperties = hasProperties;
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

test("MQTT 5's properties are no part of the payload, and cannot reach into the next packet", () => {
  const none = bytes([0x32, 8, 0, 1], 'a', [1, 2, 0], 'hi');
  const long = bytes([0x30, 0x89, 1, 0, 1], 'a', [0x82, 1, 3, 0, 127], 't'.repeat(127), 'hi');
  for (const odd of [bytes([0x30, 4, 0, 1], 'a', [2]), bytes([0x30, 3, 0, 1], 'a')]) {
    for (const size of [1, 1000]) {
      expect(read(Buffer.concat([none, long, odd, none]), size, true)).toEqual({
        taken: [
          ['a', 'hi', 258, false],
          ['a', 'hi', undefined, false],
        ],
        passed: Buffer.concat([odd, none]),
      });
    }
  }
});

const LIMIT = 200;

const limited = (output: Buffer[] = []) =>
  new PacketReader(LIMIT, { take: () => false, pass: (packet) => output.push(packet) });

function publish(body: Uint8Array) {
  const { length } = body;
  return Buffer.from([0x32, ...(length < 128 ? [length] : [(length % 128) + 128, length >> 7]), ...body]);
}

test('wherever the chunks end, only oversize packets change, and they are cut to the limit', () => {
  const bodies = fc.array(fc.uint8Array({ maxLength: 2 * LIMIT, size: 'max' }));
  fc.assert(
    fc.property(
      bodies,
      fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 2000 })),
      (sent, size) => {
        const input = Buffer.concat(sent.map(publish));
        const output: Buffer[] = [];
        const reader = limited(output);
        for (let at = 0; at < input.length; at += size) reader.feed(input.subarray(at, at + size));
        const expected = Buffer.concat(sent.map((body) => publish(body.subarray(0, LIMIT))));
        expect(Buffer.concat(output).toString('hex')).toBe(expected.toString('hex'));
      },
    ),
    { seed: 1883 },
  );
});

test('any other oversize packet, or a broken length, is refused from its header', () => {
  expect(() => limited().feed(Buffer.from([0x10, 0xff, 0xff, 0xff, 0x7f]))).toThrow('limit');
  expect(() => limited().feed(Buffer.from([0x30, 0xff, 0xff, 0xff, 0xff]))).toThrow('length');
});

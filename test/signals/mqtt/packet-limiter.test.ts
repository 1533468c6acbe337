import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PacketLimiter } from '../../../src/signals/mqtt/embedded/packet-limiter.js';

const LIMIT = 200;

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
        const limiter = new PacketLimiter(LIMIT);
        const output: Buffer[] = [];
        for (let at = 0; at < input.length; at += size)
          output.push(...limiter.feed(input.subarray(at, at + size)));
        const expected = Buffer.concat(sent.map((body) => publish(body.subarray(0, LIMIT))));
        expect(Buffer.concat(output).toString('hex')).toBe(expected.toString('hex'));
      },
    ),
    { seed: 1883 },
  );
});

test('any other oversize packet, or a broken length, is refused from its header', () => {
  expect(() => new PacketLimiter(LIMIT).feed(Buffer.from([0x10, 0xff, 0xff, 0xff, 0x7f]))).toThrow('limit');
  expect(() => new PacketLimiter(LIMIT).feed(Buffer.from([0x30, 0xff, 0xff, 0xff, 0xff]))).toThrow('length');
});

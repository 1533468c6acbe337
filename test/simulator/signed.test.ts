import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { SECOND, toMicros } from '../../src/domain/time.js';
import { SimulatedCar } from '../../src/simulator/car/index.js';
import { Message } from '../../src/simulator/tesla/signed/protobuf.js';
import { Receiver } from '../../src/simulator/tesla/signed/receiver.js';
import { encodeHandshake, payloadOf, readGreeting, sign } from '../../src/tesla/signing/index.js';
import { decodeReply } from '../../src/tesla/signing/messages.js';
import { CAR, CLIENT, VIN } from '../fuzz/signed-session.js';

const now = toMicros('2026-03-02T12:00:00Z');

/** A paired car that has shaken hands. */
function greeted(firmware = '2025.44.1') {
  const receiver = new Receiver(
    new SimulatedCar({ vin: VIN, name: 'Car', seed: 1, now, routine: 'idle', firmware }),
  );
  const post = (bytes: Buffer, at = now) => receiver.answer(new Message(bytes), CLIENT.getPublicKey(), at);
  const { domain, bytes: payload } = payloadOf('door_lock', {}, now);
  const envelope = { vin: VIN, domain, address: randomBytes(16), uuid: randomBytes(16) };
  const greeting = post(encodeHandshake(envelope, CLIENT.getPublicKey()));
  const { session } = readGreeting(CLIENT, envelope, greeting, now);
  const lock = (changes = {}, at = now) =>
    decodeReply(post(sign({ ...session, ...changes }, envelope, payload, now).bytes, at));
  return { receiver, lock };
}

it.each([
  ['another signer', { publicKey: CAR.getPublicKey() }, 0, 3],
  ['a wrong tag', { key: Buffer.alloc(16) }, 0, 5],
  ['another epoch', { epoch: Buffer.alloc(16) }, 0, 15],
  ['a late arrival', {}, 11, 17],
  ['a long life', { clockTime: 100 }, 0, 20],
])('does not run a command with %s', (_what, changes, delaySeconds, fault) => {
  const { receiver, lock } = greeted();
  expect([lock(changes, now + delaySeconds * SECOND).fault, receiver.ran]).toEqual([fault, 0]);
});

it('runs the same bytes once', () => {
  const { receiver, lock } = greeted();
  expect([lock().fault, lock().fault, receiver.ran]).toEqual([0, 6, 1]);
});

it('encrypts its replies from release 2024.38 on', () => {
  expect(greeted('2024.38.1').lock().encryption).not.toBeNull();
  expect(greeted('2024.8.9').lock().encryption).toBeNull();
});

import assert from 'node:assert/strict';
import { readAnswer, readCorrection, readGreeting } from '../../src/tesla/signing/index.js';
import { sharedKey } from '../../src/tesla/signing/keys.js';
import { type Dice, mutateBytes, mutateInPlace } from './mutate.js';
import { CAR, CLIENT, envelopeOf, hex, STEPS } from './signed-session.js';

const EXCHANGES = STEPS.flatMap(({ exchanges }) => exchanges);
const HANDSHAKES = EXCHANGES.filter(({ kind }) => kind === 'handshake');
const COMMANDS = EXCHANGES.filter(({ kind }) => kind === 'command');
const SESSION = {
  publicKey: CLIENT.getPublicKey(),
  key: sharedKey(CLIENT, CAR.getPublicKey()),
  epoch: Buffer.alloc(16),
  counter: 0,
  clockTime: 0,
  learntAt: 0,
};

/** Most changes break a signed reply, so some leave it whole and add a field that nobody knows. */
function damaged(reply: Buffer, dice: Dice): Buffer {
  if (dice.oneIn(3)) return Buffer.concat([reply, Buffer.of(0xf8, 0x07, dice.below(128))]);
  return dice.pick([mutateBytes, mutateInPlace])(reply, dice);
}

export function handshakeReply(dice: Dice): boolean {
  const exchange = dice.pick(HANDSHAKES);
  const read = (bytes: Buffer) => readGreeting(CLIENT, envelopeOf(exchange), bytes, 0);
  const greeting = read(damaged(hex(exchange.response), dice));
  if (greeting.kind !== 'session') return false;
  assert.deepEqual(greeting, read(hex(exchange.response)), 'an altered session was taken');
  return true;
}

export function commandReply(dice: Dice): boolean {
  const exchange = dice.pick(COMMANDS);
  const { request, response, tag } = exchange;
  const command = { envelope: envelopeOf(exchange), bytes: hex(request), tag: hex(tag), session: SESSION };
  const bytes = damaged(hex(response), dice);
  const session = readCorrection(CLIENT, command, bytes, 0);
  if (session)
    assert.deepEqual(
      session,
      readCorrection(CLIENT, command, hex(response), 0),
      'an altered session was taken',
    );
  const answer = readAnswer(command, bytes);
  if (answer.kind === 'result') assert.equal(answer.response.result, answer.response.reason === '');
  return answer.kind !== 'unreadable';
}

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { decodeEntry, isVin, Refusal } from '../../src/domain/signals/index.js';
import { readEnvelope } from '../../src/tesla/stream/envelope.js';
import { decodeFrame, identifyCar } from '../../src/tesla/stream/index.js';
import { type Dice, mutateBytes, mutateInPlace, mutateText } from './mutate.js';
import { checkDecoded } from './oracle.js';
import { NOW, VIN } from './samples.js';

const VECTORS: { frame: string; fields: { payload: string } }[] = JSON.parse(
  readFileSync(new URL('../fixtures/tesla/stream.json', import.meta.url), 'utf8'),
).cases;

function check(frame: Buffer): boolean {
  const { record, reply } = decodeFrame(frame, VIN);
  assert.deepEqual(readEnvelope(reply).txid, readEnvelope(frame).txid, 'the reply is for another frame');
  if (record === null) return false;
  if (record instanceof Refusal) {
    assert(!/Cannot read properties|is not a function|call stack/.test(record.reason), record.reason);
    return checkDecoded(record);
  }
  const results = decodeEntry(record, NOW);
  assert(
    results.every(({ vin }) => vin === VIN),
    "a reading is not under the certificate's VIN",
  );
  return results.map(checkDecoded).includes(true);
}

export function carFrame(dice: Dice): boolean {
  return check(mutateBytes(Buffer.from(dice.pick(VECTORS).frame, 'hex'), dice));
}

/** Leaves the envelope whole, so that the damage reaches the protobuf reader. */
export function carPayload(dice: Dice): boolean {
  const vector = dice.pick(VECTORS);
  const [frame, payload] = [Buffer.from(vector.frame, 'hex'), Buffer.from(vector.fields.payload, 'hex')];
  mutateInPlace(payload, dice).copy(frame, frame.indexOf(Buffer.from(vector.fields.payload, 'hex')));
  return check(frame);
}

export function carIdentity(dice: Dice): boolean {
  const subject = mutateText(
    Buffer.from(`O=Tesla\nOU=Tesla Motors\nL=Palo Alto\nCN=${VIN}`),
    dice,
  ).toString();
  const identity = identifyCar({ subject, issuer: 'CN=Tesla Motors Products CA' });
  if ('fault' in identity) return false;
  assert(
    isVin(identity.vin) && subject.split('\n').includes(`CN=${identity.vin}`),
    'the VIN is not the name',
  );
  return true;
}

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { errorReply, readEnvelope } from '../../src/tesla/stream/envelope.js';
import { decodeFrame } from '../../src/tesla/stream/index.js';

interface Case {
  frame: string;
  fields: { txid: string; topic: string; payload: string };
  decoded?: object;
  ack?: string;
  errorReply?: string;
}

const { cases, certificateVin } = JSON.parse(readFileSync('test/fixtures/tesla/stream.json', 'utf8'));

test.each<Case>(cases)('$what', ({ frame, fields, decoded, ack, errorReply: error }) => {
  const bytes = Buffer.from(frame, 'hex');
  const txid = Buffer.from(fields.txid);
  const payload = Buffer.from(fields.payload, 'hex');
  expect(readEnvelope(bytes)).toEqual({ txid, topic: Buffer.from(fields.topic), payload });
  const { record, reply } = decodeFrame(bytes, certificateVin);
  if (error) {
    expect(record).toMatchObject({ code: 'malformed', vin: certificateVin });
    expect(errorReply(txid).toString('hex')).toBe(error);
  } else {
    expect(record).toEqual(decoded);
    expect(reply.toString('hex')).toBe(ack);
  }
});

import { expect, test } from 'vitest';
import { decodeEntry, decodeMessage, MAX_MESSAGE_BYTES } from '../../../src/domain/signals/index.js';
import { toMicros } from '../../../src/domain/time.js';
import { Translator } from '../../../src/signals/bridge/translator.js';

const vin = '5YJ3E1EA7KF000001';
const createdAt = '2026-03-02T06:30:00Z';
const now = toMicros(createdAt);
const record = (body: object) => JSON.stringify({ vin, createdAt, ...body });

/** What the server makes of the bridge's messages for these records. */
function received(...records: string[]) {
  const translator = new Translator('base');
  return records
    .flatMap((each) => translator.translate(`tesla_V_{${vin}}`, Buffer.from(each)))
    .map(({ topic, payload }) => decodeMessage(topic, payload, 'base', now));
}

test.each([
  {
    data: [
      { key: 'Odometer', value: { doubleValue: 100 } },
      { key: 'DoorState', value: { doorValue: {} } },
      { key: 'Gear', value: { invalid: true } },
      { key: 300, value: { intValue: 1 } },
    ],
  },
  { alerts: [{ name: 'a/b', startedAt: '2026-03-02T06:00:00Z', endedAt: createdAt }] },
  { errors: [{ name: 'e', body: 'text' }] },
  { status: 'CONNECTED' },
])('%j gives the same signals as its import', (body) => {
  const signals = received(record(body));
  expect(signals[0]).toHaveProperty('ts');
  expect(signals).toEqual(decodeEntry(JSON.parse(record(body)), now));
});

test('the end of a replaced connection is ignored, and events of one second stay apart', () => {
  const event = (status: string, connectionId: string) => record({ status, connectionId });
  expect(
    received(
      event('DISCONNECTED', 'z'),
      event('CONNECTED', 'a'),
      event('CONNECTED', 'b'),
      event('DISCONNECTED', 'a'),
      event('DISCONNECTED', 'b'),
    ),
  ).toMatchObject(['offline', 'online', 'online', 'offline'].map((value, i) => ({ value, ts: now + i })));
});

test('a bad reading becomes a dead letter beside the good ones', () => {
  const data = [
    { key: 'Soc', value: { intValue: 5 } },
    { key: 'Odometer', value: { doubleValue: 777 } },
  ];
  expect(received(record({ data }).replace('777', '1e999'))).toMatchObject([
    { field: 'Soc', value: 5 },
    { code: 'invalid_value', vin, reason: expect.stringContaining('Odometer') },
  ]);
});

test.each([
  ['transmit_decoded_records', '\n\x05\x08'],
  ['createdAt', JSON.stringify({ vin, status: 'CONNECTED' })],
  ['The field must be', record({ data: [{ key: 'a/#', value: {} }] })],
  ['256 KB', record({ data: [{ key: 'RouteLine', value: { stringValue: 'x'.repeat(MAX_MESSAGE_BYTES) } }] })],
])('an undecodable record becomes a dead letter that names its cause: %s', (cause, bad) => {
  expect(received(bad)).toMatchObject([{ vin, reason: expect.stringContaining(cause) }]);
});

import { describe, expect, test } from 'vitest';
import { decodeEntry, decodeMessage, MAX_MESSAGE_BYTES } from '../../../src/domain/signals/index.js';
import { MINUTE, toMicros } from '../../../src/domain/time.js';

const vin = '5YJ3E1EA7KF000001';
const ts = '2026-03-02T06:30:00.000Z';
const now = toMicros(ts);

describe('MQTT messages', () => {
  const decode = (payload: string | Buffer, topic = `fleet/eu/${vin}/v/Soc`) =>
    decodeMessage(topic, Buffer.from(payload), 'fleet/eu', now);
  const envelope = (time: unknown) => JSON.stringify({ value: 71.5, ts: time });

  test('an envelope becomes a signal, up to an hour ahead', () => {
    expect(decode(envelope(ts))).toEqual({ vin, field: 'Soc', value: 71.5, ts: now });
    expect(decode(envelope('2026-03-02T07:30:00Z'))).toMatchObject({ ts: now + 60 * MINUTE });
  });

  test.each(['71.5', 'null', '"D"', '{"latitude":1,"longitude":2}', '{"value":1}', '{"value":1,"ts":null}'])(
    '%s has no time, and points to the bridge',
    (payload) => {
      const reason = expect.stringContaining('voltrail bridge');
      expect(decode(payload)).toMatchObject({ code: 'missing_ts', vin, reason });
    },
  );

  test.each([
    ['2026-02-30T00:00:00Z', 'not a real date'],
    ['2026-03-02T06:30:00', 'offset'],
    [1_772_433_000, 'RFC 3339'],
    ['2007-12-31T23:59:59Z', 'before 2008'],
    ['2026-03-02T07:30:00.000001Z', 'an hour ahead'],
  ])('the time %j is refused', (time, cause) => {
    expect(decode(envelope(time))).toMatchObject({
      code: 'invalid_ts',
      reason: expect.stringContaining(cause),
    });
  });

  test('other faults have their own codes', () => {
    expect(decode(`{"ts":"${ts}"}`)).toMatchObject({ code: 'invalid_value', vin });
    expect(decode(`{"value":1e999,"ts":"${ts}"}`)).toMatchObject({ code: 'invalid_value', vin });
    expect(decode('{"value":NaN}')).toMatchObject({ code: 'malformed', vin });
    expect(decode(Buffer.from([0x22, 0xff, 0x22]))).toMatchObject({ code: 'malformed' });
    expect(decode(envelope(ts), 'fleet/eu/SHORT/v/Soc')).toMatchObject({ code: 'invalid_vin', vin: null });
    for (const topic of [`fleet/us/${vin}/v/Soc`, `fleet/eu/${vin}/x/Soc`, `fleet/eu/${vin}/v/Soc/more`]) {
      expect(decode(envelope(ts), topic)).toMatchObject({ code: 'invalid_topic' });
    }
  });

  test('the size limit is exact', () => {
    expect(decode(envelope(ts).padEnd(MAX_MESSAGE_BYTES))).toMatchObject({ value: 71.5 });
    expect(decode(envelope(ts).padEnd(MAX_MESSAGE_BYTES + 1))).toMatchObject({ code: 'too_large', vin });
  });

  test('very deep nesting is refused without overflowing the stack', () => {
    const payload = `{"ts":"${ts}","value":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    expect(decode(payload, `fleet/eu/${vin}/v/BrandNew`)).toMatchObject({ code: 'invalid_value' });
  });
});

describe('vendor records', () => {
  const decode = (record: object) => decodeEntry({ vin, createdAt: ts, ...record }, now);

  test('a bad reading leaves the others alone', () => {
    const data = [
      { key: 'Soc', value: { stringValue: '71.5' } },
      { key: 'Odometer', value: { stringValue: 'far' } },
      null,
      { key: 'DoorState', value: {} },
      { key: 300, value: { longValue: '12' } },
    ];
    expect(decode({ data })).toMatchObject([
      { vin, field: 'Soc', value: 71.5, ts: now },
      { code: 'invalid_value' },
      { code: 'invalid_field' },
      { field: 'DoorState', value: null },
      { field: '300', value: 12 },
    ]);
  });

  test('connectivity', () => {
    expect(decode({ status: 'DISCONNECTED' })).toEqual([
      { vin, field: 'Connectivity', value: 'offline', ts: now },
    ]);
  });

  test('an alert is one signal at its start and one at its end', () => {
    const alert = { name: 'BMS a/1#', audiences: ['Customer'], startedAt: '2026-03-02T06:29:00Z' };
    const value = { started_at: '2026-03-02T06:29:00.000Z', audiences: ['Customer'] };
    const field = 'Alert:BMS_a_1_';
    const start = { vin, field, ts: now - MINUTE, value: { ...value, active: true, ended_at: null } };
    expect(decode({ alerts: [{ ...alert, endedAt: null }] })).toEqual([start]);
    expect(decode({ alerts: [{ ...alert, endedAt: ts }] })).toEqual([
      start,
      { vin, field, ts: now, value: { ...value, active: false, ended_at: ts } },
    ]);
  });

  test('an alert that ends as it starts does not stay active', () => {
    expect(decode({ alerts: [{ name: 'a', startedAt: ts, endedAt: ts }] })).toMatchObject([
      { ts: now, value: { active: true } },
      { ts: now + 1, value: { active: false } },
    ]);
  });

  test('an error has its own time', () => {
    const errors = [{ name: 'bad_config', body: 'No', tags: { a: 'b' }, createdAt: '2026-03-02T06:29:00Z' }];
    expect(decode({ errors })).toEqual([
      { vin, field: 'Error:bad_config', value: { body: 'No', tags: { a: 'b' } }, ts: now - MINUTE },
    ]);
  });

  test.each([null, 5, 'text', {}, { vin, data: 'x' }])('%j is malformed', (json) => {
    expect(decodeEntry(json, now)).toMatchObject([{ code: 'malformed' }]);
  });
});

import { expect, test } from 'vitest';
import {
  compare,
  configFor,
  digestOf,
  Held,
} from '../../../../src/features/connection/streaming/comparison.js';

const fields = { Soc: { interval_seconds: 30, minimum_delta: 0.02 }, Gear: { interval_seconds: 1 } };
const wanted = configFor({ hostname: 'Cars.example.com', port: 4443, ca: 'AA\nBB\n' }, { fields });
const judge = (held: object, sent = digestOf(wanted)) =>
  compare(Held.parse({ synced: true, ...held }), wanted, sent);

test.each([
  [{ key_paired: false, limit_reached: true }, 'lacks the key', null],
  [{ key_paired: true, limit_reached: true }, 'as many applications', null],
  [{ key_paired: true, limit_reached: false }, 'no longer holds', 'dropped'],
  [{}, 'no longer holds', 'dropped'],
])('synced with no configuration and %o', (flags, cause, resend) => {
  expect(judge({ config: null, ...flags })).toEqual({
    state: 'dropped',
    message: expect.stringContaining(cause),
    resend,
  });
});

test('the same configuration in other words is the same', () => {
  const config = {
    hostname: 'cars.example.com',
    port: '4443',
    ca: 'AA\r\nBB',
    alert_types: ['customer', 'service'],
    fields: {
      Gear: { interval_seconds: 1, minimum_delta: 0, resend_interval_seconds: null },
      Soc: { interval_seconds: 30, minimum_delta: Math.fround(0.02) },
    },
  };
  expect(judge({ config })).toEqual({ state: 'active', message: null, resend: null });
  expect(judge({ config, synced: false }).state).toBe('pending');
});

test.each([
  [{ hostname: 'old.example.com' }, 'host'],
  [{ port: 443 }, 'port'],
  [{ ca: 'AA' }, 'certificate chain'],
  [{ fields: { ...fields, Gear: { interval_seconds: 2 } } }, 'fields'],
  [{ alert_types: ['service'] }, 'alert types'],
])('%o differs', (change, part) => {
  expect(judge({ config: { ...wanted, ...change } })).toMatchObject({
    message: expect.stringContaining(`(${part})`),
    resend: 'differs',
  });
});

test('a part that Tesla leaves out is judged by what was sent', () => {
  expect(judge({ config: { fields } }).resend).toBeNull();
  expect(judge({ config: { fields } }, digestOf({ ...wanted, ca: 'old' })).resend).toBe('changed');
});

import { expect, test } from 'vitest';
import { DAY, formatTimestamp, HOUR, MINUTE, SECOND, toMicros } from '../../../src/domain/time.js';
import { FailedValidation, Refusal } from '../../../src/features/https/acme.js';
import { validityOf } from '../../../src/features/https/certificate.js';
import { allowedAt, dueAt } from '../../../src/features/https/pacing.js';
import { explainOrder, explainPort, retryAfterOf } from '../../../src/features/https/problems.js';

const NOW = toMicros('2026-03-02T06:00:00Z');
const failed = (count: number, step = 'validating', cause = 'dns') =>
  Array.from({ length: count }, (_, index) => ({
    step,
    failure: { cause },
    ended_at: formatTimestamp(NOW - index * MINUTE),
  })) as never[];
const refusal = (type: string, detail = '', retryAfter?: string) =>
  new FailedValidation({ type: `urn:ietf:params:acme:error:${type}`, detail }, retryAfter);

test('renews by the lifetime of the certificate', () => {
  const due = (lifetime: number) => dueAt([], validityOf(NOW, NOW + lifetime)) - NOW;
  expect([90 * DAY, 45 * DAY, 160 * HOUR, MINUTE].map(due)).toEqual([
    60 * DAY,
    30 * DAY,
    80 * HOUR,
    30 * SECOND,
  ]);
});

test('backs off up to six hours, but not after a mere restart', () => {
  const waits = [1, 2, 3, 4, 5, 6, 100].map((count) => (dueAt(failed(count), null) - NOW) / MINUTE);
  expect(waits).toEqual([15, 30, 60, 120, 240, 360, 360]);
  expect(dueAt(failed(1, 'ordering', 'interrupted'), null)).toBe(0);
});

test('counts against the hourly limit whatever reached validation, and nothing else', () => {
  expect([allowedAt(failed(3)), allowedAt(failed(9, 'ordering'))]).toEqual([0, 0]);
  expect(dueAt(failed(4, 'validating', 'interrupted'), null)).toBe(NOW + 57 * MINUTE);
});

test('reads Retry-After in both forms, and assumes an hour without it', () => {
  const wait = (header?: string) => Number(retryAfterOf(refusal('rateLimited', '', header), NOW)) - NOW;
  expect(['120', 'Wed, 04 Mar 2026 06:00:00 GMT', undefined].map(wait)).toEqual([2 * MINUTE, 2 * DAY, HOUR]);
  expect(retryAfterOf(refusal('dns'), NOW)).toBeNull();
});

test.each([
  ['dns', 'DNS problem: NXDOMAIN looking up A for a.test', 'dns', 'Add an A record'],
  [
    'connection',
    '192.0.2.1: Fetching http://a.test/x: Timeout',
    'port_closed',
    'A record of a.test, which says 192.0.2.1,',
  ],
  [
    'connection',
    '2001:db8::1: Fetching http://a.test/x: Timeout',
    'port_closed',
    'AAAA record of a.test, which says 2001:db8::1,',
  ],
  [
    'unauthorized',
    '192.0.2.1: Invalid response from http://a.test/x: 404',
    'other_server',
    'port 80 to port 8081',
  ],
  ['caa', 'CAA record for a.test prevents issuance', 'caa', 'CAA record'],
  ['dns', 'DNS problem: SERVFAIL looking up CAA for a.test', 'caa', 'CAA record'],
  ['rejectedIdentifier', 'Not a public suffix', 'domain_refused', 'a.test'],
  ['serverInternal', 'Down for maintenance', 'authority', 'refused'],
])('explains %s: %s', (type, detail, cause, words) => {
  const message = expect.stringContaining(words);
  expect(explainOrder(refusal(type, detail), 'a.test', 8081)).toEqual({ cause, detail, message });
});

test('blames no port when it is the account that is refused', () => {
  const refused = new Refusal({ type: 'urn:ietf:params:acme:error:unauthorized', detail: 'Deactivated' });
  expect(explainOrder(refused, 'a.test', 80).cause).toBe('authority');
});

test('says that a low port needs privileges', () => {
  expect(explainPort({ code: 'EACCES' }, 'https', { port: 443 })).toMatch(
    /privileges. Pick another local port/,
  );
});

import { type TOTP, URI } from 'otpauth';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MILLISECOND, MINUTE, SECOND } from '../../../src/domain/time.js';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { stepOf } from '../../../src/features/accounts/totp/codes.js';
import { StepUpCheck } from '../../../src/features/accounts/totp/sudo.js';
import { type Reply, startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const WRONG = 'AAAA-AAAA-AAAA-AAAA';
const clock = new ManualClock('2026-03-02T12:00:00Z');
let app: TestApp;

const outcome = ({ status, body }: Reply) => (status < 300 ? 'ok' : body.code);
const elevated = (user: string, token: string) =>
  app.with({ 'x-forwarded-user': user, 'x-sudo-token': token });

async function userId(subject: string) {
  await app.as(subject).get('/auth/totp');
  return (
    await app.services.db.query<{ id: number }>('select id from users where subject = $1', [subject])
  )[0].id;
}

async function enrol(user: string) {
  const client = app.as(user);
  const { body } = await client.post('/auth/totp/enroll');
  const totp = URI.parse(body.otpauth_url) as TOTP;
  const code = (seconds = 0) => totp.generate({ timestamp: (clock.now() + seconds * SECOND) / MILLISECOND });
  const verified = await client.post('/auth/totp/verify', { code: code(-30) });
  expect(outcome(verified)).toBe('ok');
  const sudo = (given: string) => client.post('/auth/totp/sudo', { code: given });
  const burst = async (given: string, length: number) =>
    (await Promise.all(Array.from({ length }, () => sudo(given)))).map(outcome).sort();
  return { client, code, sudo, burst, secret: body.secret, backups: verified.body.backup_codes };
}

beforeAll(async () => {
  const ENCRYPTION_KEY = Buffer.from('0123456789abcdefghijklmnopqrstuv').toString('base64');
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', ENCRYPTION_KEY }, clock });
});
afterAll(() => app.stop());

test('the RFC 6238 test vector holds for one step either way', () => {
  const at = (seconds: number) => stepOf('081804', 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ', seconds * SECOND);
  const steps = [-60, -30, 0, 30, 60].map((drift) => at(1_111_111_109 + drift));
  expect(steps).toEqual([null, 37_037_036, 37_037_036, 37_037_036, null]);
});

test('enrolment counts once verified, and cannot then be replaced', async () => {
  const client = app.as('new');
  expect(outcome(await client.post('/auth/totp/verify', { code: '123456' }))).toBe('TOTP_NOT_ENROLLED');
  await client.post('/auth/totp/enroll');
  expect((await client.get('/auth/totp')).body).toMatchObject({ enrolled: false, pending: true });
  expect(outcome(await client.post('/auth/totp/sudo', { code: '123456' }))).toBe('TOTP_NOT_ENROLLED');
  expect(outcome(await client.post('/api-keys', { name: 'Script' }))).toBe('ok');
  const { code } = await enrol('new');
  expect((await client.get('/auth/totp')).body).toMatchObject({ enrolled: true, backup_codes_remaining: 10 });
  expect((await client.post('/auth/totp/enroll')).status).toBe(409);
  expect((await client.post('/auth/totp/verify', { code: code() })).status).toBe(409);
});

test('no secret is stored or logged as it was shown', async () => {
  const { secret, backups, sudo, code } = await enrol('private');
  const token = (await sudo(code())).body.sudo_token;
  const kept = JSON.stringify([
    await app.services.db.query('select * from totp_enrolments, sudo_tokens'),
    app.logLines,
  ]);
  for (const text of [secret, token, backups[0], backups[0].replaceAll('-', '')])
    expect(kept).not.toContain(text);
});

test('a code or a backup code works once, even when sent at the same moment', async () => {
  const { client, code, sudo, burst, backups } = await enrol('once');
  expect(outcome(await sudo(code(-30)))).toBe('TOTP_CODE_USED');
  expect(await burst(code(), 3)).toEqual(['TOTP_CODE_USED', 'TOTP_CODE_USED', 'ok']);
  expect(await burst(backups[0].toLowerCase(), 2)).toEqual(['TOTP_CODE_INVALID', 'ok']);
  expect((await client.get('/auth/totp')).body.backup_codes_remaining).toBe(9);
});

test('five wrong codes lock out even the right one for 15 minutes', async () => {
  const { code, sudo, burst } = await enrol('locked');
  expect(await burst(WRONG, 8)).toEqual([
    ...Array(5).fill('TOTP_CODE_INVALID'),
    ...Array(3).fill('TOTP_LOCKED'),
  ]);
  const refused = await sudo(code());
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '900']);
  clock.advance(15 * MINUTE);
  expect(await burst(WRONG, 2)).toEqual(['TOTP_CODE_INVALID', 'TOTP_LOCKED']);
  clock.advance(15 * MINUTE);
  expect(outcome(await sudo(code()))).toBe('ok');
  expect(await burst(WRONG, 2)).toEqual(['TOTP_CODE_INVALID', 'TOTP_CODE_INVALID']);
});

test("destructive calls need the user's own token, for five minutes", async () => {
  const { client, code, sudo } = await enrol('careful');
  await enrol('other');
  expect(outcome(await client.delete('/auth/totp'))).toBe('SUDO_REQUIRED');
  expect(outcome(await client.post('/auth/totp/backup-codes/regenerate'))).toBe('SUDO_REQUIRED');
  expect(outcome(await client.post('/api-keys', { name: 'Script' }))).toBe('SUDO_REQUIRED');
  const token = (await sudo(code())).body.sudo_token;
  const createKey = async (user: string) =>
    outcome(await elevated(user, token).post('/api-keys', { name: 'Script' }));
  expect(await createKey('other')).toBe('SUDO_TOKEN_INVALID');
  clock.advance(5 * MINUTE - SECOND);
  expect(await createKey('careful')).toBe('ok');
  clock.advance(SECOND);
  expect(await createKey('careful')).toBe('SUDO_TOKEN_INVALID');
});

test('regenerating ends the old backup codes, and removing ends the sudo tokens', async () => {
  const { sudo, backups } = await enrol('leaving');
  const client = elevated('leaving', (await sudo(backups[0])).body.sudo_token);
  const fresh = (await client.post('/auth/totp/backup-codes/regenerate')).body.backup_codes;
  expect(outcome(await sudo(backups[1]))).toBe('TOTP_CODE_INVALID');
  expect(outcome(await sudo(fresh[0]))).toBe('ok');
  expect(outcome(await client.delete('/auth/totp'))).toBe('ok');
  await enrol('leaving');
  expect(outcome(await client.delete('/auth/totp'))).toBe('SUDO_TOKEN_INVALID');
});

test("an enrolled user's API key needs the token too", async () => {
  const vin = '5YJ3E1EA7KF000001';
  const id = await userId('scripted');
  await app.services.db.query(`update users set role = 'admin' where id = $1`, [id]);
  app.services.bus.publish(accessChanged);
  const { key } = (
    await app.as('scripted').post('/api-keys', { name: 'Script', scopes: ['write', 'ingest'] })
  ).body;
  const authorization = `Bearer ${key}`;
  const signals = [{ vin, field: 'Soc', value: 50, ts: '2026-03-02T11:00:00Z' }];
  await app.with({ authorization }).post('/telemetry/ingest', { signals });
  await app.services.worker.drain();
  const path = `/vehicles/${await app.vehicleId(vin)}`;
  const { code, sudo } = await enrol('scripted');
  expect(outcome(await app.with({ authorization }).delete(path))).toBe('SUDO_REQUIRED');
  const token = (await sudo(code())).body.sudo_token;
  expect(outcome(await app.with({ authorization, 'x-sudo-token': token }).delete(path))).toBe('ok');
});

test('an enrolled admin needs the token while impersonating a user who is not', async () => {
  await enrol('helper');
  const impersonator = { id: await userId('helper'), subject: 'helper' };
  const caller = {
    userId: await userId('plain'),
    subject: 'plain',
    role: 'member',
    vehicleIds: null,
    key: null,
  } as const;
  const request = { transport: 'rest' as const, remoteAddress: '127.0.0.1', headers: {}, rawHeaders: [] };
  const check = new StepUpCheck(app.services);
  await check.require({ ...caller, impersonator: null }, request);
  await expect(check.require({ ...caller, impersonator }, request)).rejects.toMatchObject({
    code: 'SUDO_REQUIRED',
  });
});

test('a malformed code is a 400 and costs no attempt', async () => {
  const { client, code, sudo } = await enrol('typo');
  for (const bad of ['', '12345', 'abcdef', '１２３４５６', 123456]) {
    expect((await client.post('/auth/totp/sudo', { code: bad })).status).toBe(400);
  }
  expect(outcome(await sudo(code().replace(/^.../, '$& ')))).toBe('ok');
});

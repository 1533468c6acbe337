import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { forgetSecrets } from '../../src/cli/commands/forget-secrets.js';
import { OperatorError } from '../../src/domain/errors.js';
import { Offers } from '../../src/features/module.js';
import { parseConfig } from '../../src/platform/config/index.js';
import type { Database } from '../../src/platform/database/index.js';
import {
  findLost,
  forgetWithin,
  guardPlaintext,
  resealAll,
  Secrets,
} from '../../src/platform/secrets/index.js';
import { generateKey } from '../../src/platform/secrets/key.js';
import { hashToken, newToken } from '../../src/platform/tokens.js';
import { startApp, type TestApp } from '../support/app.js';
import { runVoltrail } from '../support/process.js';

const OLD = Buffer.alloc(32, 1).toString('base64');
const NEW = Buffer.alloc(32, 2).toString('base64');
const keyless = new Secrets(undefined);
const underOld = new Secrets(OLD);
const underNew = new Secrets(NEW);
const rotating = new Secrets(NEW, [OLD]);

test.each(['', 'token', 'Grüße 🚗', 'plain:x', underOld.seal('nested')])(
  '%# comes back as it was',
  (text) => {
    expect(underOld.open(underOld.seal(text))).toBe(text);
    expect(keyless.open(keyless.seal(text))).toBe(text);
  },
);

test('equal secrets look different when stored', () => {
  expect(underOld.seal('hunter2')).not.toBe(underOld.seal('hunter2'));
  expect(underOld.seal('hunter2')).not.toContain('hunter2');
});

test('a wrong key, no key and damage are clear errors', () => {
  const sealed = underOld.seal('hunter2');
  expect(() => underNew.open(sealed)).toThrow(/ENCRYPTION_KEY/);
  expect(() => keyless.open(sealed)).toThrow(expect.objectContaining({ code: 'SECRET_UNREADABLE' }));
  const flipped = `${sealed.slice(0, 36)}${sealed[36] === 'A' ? 'B' : 'A'}${sealed.slice(37)}`;
  for (const damaged of [flipped, sealed.slice(0, -4), sealed.slice(0, 20)])
    expect(() => underOld.open(damaged)).toThrow(/damaged/);
});

test('a generated key is accepted, and a malformed one is refused without being repeated', () => {
  const key = generateKey();
  expect(generateKey()).not.toBe(key);
  expect(parseConfig({ ENCRYPTION_KEY: key, ENCRYPTION_KEY_PREVIOUS: `${OLD}, ${NEW}` })).toMatchObject({
    ENCRYPTION_KEY: key,
    ENCRYPTION_KEY_PREVIOUS: [OLD, NEW],
  });
  for (const name of ['ENCRYPTION_KEY', 'ENCRYPTION_KEY_PREVIOUS'])
    for (const bad of ['hunter2', OLD.slice(4), `!${OLD}`, 'ab'.repeat(32)]) {
      expect(() => parseConfig({ [name]: bad })).toThrow(`${name} must be 32 bytes in base64`);
      expect(() => parseConfig({ [name]: bad })).not.toThrow(bad);
    }
});

test('without a key production refuses, and anything else warns', () => {
  const warningsFor = (env: Record<string, string>) => {
    const lines: string[] = [];
    guardPlaintext(parseConfig(env), pino({ level: 'warn' }, { write: (line) => void lines.push(line) }));
    return lines;
  };
  expect(warningsFor({ APP_ENV: 'staging' })).toEqual([expect.stringContaining('plaintext')]);
  expect(warningsFor({ APP_ENV: 'production', ENCRYPTION_KEY: OLD })).toEqual([]);
  expect(() => warningsFor({ APP_ENV: 'production' })).toThrow(/APP_ENV is production.*keygen/);
  expect(() => warningsFor({ APP_ENV: 'dev', GO_ENV: 'Production' })).toThrow(/GO_ENV is production/);
});

test('the production guard stops the server with one line, and keygen prints a key that passes it', async () => {
  const refused = await runVoltrail({ APP_ENV: 'production', PORT: '0', MQTT_PORT: '0' }, []);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^ENCRYPTION_KEY is required.*\n$/),
  });
  const { stdout } = await runVoltrail({ APP_ENV: 'production' }, ['keygen']);
  expect(parseConfig({ ENCRYPTION_KEY: stdout }).ENCRYPTION_KEY).toHaveLength(44);
});

test('tokens are unique, and stored as SHA-256', () => {
  expect(newToken('vt_')).toMatch(/^vt_[\w-]{43}$/);
  expect(newToken('vt_')).not.toBe(newToken('vt_'));
  expect(hashToken('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});

describe('stored secrets', () => {
  const COLUMNS = [
    { table: 'vault', column: 'required' },
    { table: 'vault', column: 'optional' },
  ];
  let app: TestApp;
  let db: Database;
  const rows = () =>
    db.query<{ required: string; optional: string | null }>(
      'select required, optional from vault order by id',
    );
  const insert = (required: string, optional: string | null = null) =>
    db.query('insert into vault (required, optional) values ($1, $2)', [required, optional]);
  const openedBy = async (secrets: Secrets) => (await rows()).map((row) => secrets.open(row.required));

  beforeAll(async () => {
    app = await startApp();
    db = app.services.db;
    await db.query('create table vault (id serial primary key, required text not null, optional text)');
  });
  beforeEach(async () => void (await db.query('delete from vault')));
  afterAll(() => app.stop());

  test('plaintext and old ciphertext move to the current key, once', async () => {
    await insert(keyless.seal('hunter2'));
    await insert(underOld.seal('b'), underOld.seal('c'));
    expect(await resealAll(db, rotating, COLUMNS)).toBe(3);
    expect(JSON.stringify(await rows())).not.toContain('hunter2');
    expect(await openedBy(underNew)).toEqual(['hunter2', 'b']);
    expect(await resealAll(db, underNew, COLUMNS)).toBe(0);
  });

  test('a previous key alone reads, and decrypts nothing in place', async () => {
    await insert(underOld.seal('a'));
    expect(await resealAll(db, new Secrets(undefined, [OLD]), COLUMNS)).toBe(0);
  });

  test('a wrong or missing key changes nothing, not even plaintext', async () => {
    await insert(keyless.seal('a'));
    await insert(underOld.seal('b'));
    const before = await rows();
    for (const secrets of [underNew, keyless])
      await expect(resealAll(db, secrets, COLUMNS)).rejects.toThrow(OperatorError);
    expect(await rows()).toEqual(before);
  });

  test('replicas that start together share the work', async () => {
    for (const text of ['a', 'b', 'c']) await insert(underOld.seal(text));
    const counts = await Promise.all([1, 2, 3].map(() => resealAll(db, rotating, COLUMNS)));
    expect(counts.reduce((sum, count) => sum + count)).toBe(3);
    expect(await openedBy(underNew)).toEqual(['a', 'b', 'c']);
  });

  test('a secret that a running replica replaces during rotation is kept', async () => {
    await insert(underOld.seal('stale'));
    const overtaken: Database = Object.assign(Object.create(db), {
      async query(text: string, params?: unknown[]) {
        if (text.startsWith('update'))
          await db.query('update vault set required = $1', [underOld.seal('fresh')]);
        return db.query(text, params);
      },
    });
    await resealAll(overtaken, rotating, COLUMNS);
    expect(await openedBy(rotating)).toEqual(['fresh']);
  });

  test('giving up removes only what cannot be read', async () => {
    const kept = underNew.seal('kept');
    await insert(underOld.seal('lost'));
    await insert(kept, underOld.seal('lost'));
    await forgetWithin(db, await findLost(db, underNew, COLUMNS));
    expect(await rows()).toEqual([{ required: kept, optional: null }]);
  });

  // Last, because it restarts the app.
  test('a lost key stops the start until its secrets are given up', async () => {
    const columns = vi.spyOn(Offers.prototype, 'sealedColumns', 'get').mockReturnValue(COLUMNS);
    onTestFinished(() => columns.mockRestore());
    await insert(underOld.seal('lost'));
    await insert(keyless.seal('kept'));
    await expect(app.restart({ ENCRYPTION_KEY: NEW })).rejects.toThrow(/1 in vault.required.*forget-secrets/);
    expect(await forgetSecrets(app.env, false)).toContain('Add --yes');
    expect(await forgetSecrets(app.env, true)).toMatch(/^Deleted.*1 in vault.required/);
    await app.restart();
    db = app.services.db;
    expect(await openedBy(underNew)).toEqual(['kept']);
    expect(JSON.stringify(await rows())).not.toContain('kept');
    expect(app.logLines.join()).not.toContain(NEW);
  });
});

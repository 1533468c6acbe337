import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseConfig } from '../../src/platform/config/index.js';
import { STORABLE } from '../../src/platform/stored-config.js';
import { startApp, type TestApp } from '../support/app.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp({ env: { OIDC_NAME: 'From the environment' } });
});
afterAll(() => app.stop());

test('no setting that can be stored has a default', () => {
  const config = parseConfig({});
  expect(STORABLE.filter((name) => config[name] !== undefined)).toEqual([]);
});

test('a stored setting holds at once and after a restart, and a secret one is sealed', async () => {
  const heard: string[] = [];
  app.services.storedConfig.onChange((changed) => heard.push(...changed));
  await app.services.storedConfig.save({
    PUBLIC_DOMAIN: 'Cars.Example.com',
    VENDOR_CLIENT_SECRET: 'hush-hush',
  });
  expect(heard).toEqual(['VENDOR_CLIENT_SECRET', 'PUBLIC_DOMAIN']);
  await app.restart();
  const { config, db } = app.services;
  expect(config).toMatchObject({ PUBLIC_DOMAIN: 'cars.example.com', VENDOR_CLIENT_SECRET: 'hush-hush' });
  const rows = await db.query('select private_part from keyring union all select value from stored_settings');
  expect(rows).toHaveLength(2);
  expect(JSON.stringify(rows)).not.toContain('hush-hush');
});

test('the environment wins, and a refused change stores nothing', async () => {
  const { storedConfig, config } = app.services;
  await expect(storedConfig.save({ PUBLIC_DOMAIN: null, OIDC_NAME: 'Other' })).rejects.toThrow('environment');
  await expect(storedConfig.save({ PUBLIC_DOMAIN: 'https://a.example' })).rejects.toThrow(
    'must be a host name',
  );
  await storedConfig.load();
  expect(config).toMatchObject({ PUBLIC_DOMAIN: 'cars.example.com', OIDC_NAME: 'From the environment' });
});

test('without the sealing key only the secret ones are missing', async () => {
  await app.restart({}, () => rm(join(app.env.DATA_DIR, 'sealing.key')));
  expect(app.services.config.PUBLIC_DOMAIN).toBe('cars.example.com');
  expect(app.services.config.VENDOR_CLIENT_SECRET).toBeUndefined();
});

test.each([
  [{ AUTH_MODE: 'forward_auth' }, 'needs FORWARD_AUTH_HEADER'],
  [{ AUTH_MODE: 'open', FORWARD_AUTH_HEADER: 'X-User' }, 'contradicts'],
])('%j is refused', (environment, message) => {
  expect(() => parseConfig(environment)).toThrow(message);
});

import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseConfig, readEnvironment } from '../../src/platform/config/index.js';
import { ConfigSchema } from '../../src/platform/config/schema.js';

it('takes an empty value as unset', () => {
  expect(parseConfig({ PORT: ' ', DATABASE_URL: '' })).toMatchObject({ PORT: 8080, HOST: '127.0.0.1' });
});

it('names every bad setting in one line, without its value', () => {
  expect(() => parseConfig({ PORT: '80a', DATABASE_URL: 'mysql://me:hunter2@db/cars' })).toThrow(
    'PORT must be a port from 0 to 65535; DATABASE_URL must be a URL that starts with postgres:// or postgresql://. Correct it in the environment or in .env.',
  );
});

it.each(['utf8', 'utf16le'] as const)(
  'reads a .env saved as %s with a byte order mark and CRLF',
  (encoding) => {
    const file = join(mkdtempSync(join(tmpdir(), 'voltrail-env-')), '.env');
    writeFileSync(
      file,
      Buffer.from('\uFEFFDRIVE_MAX_STOP_S=45\r\n# note\r\nMQTT_USERNAME="a b"\r\n', encoding),
    );
    expect(readEnvironment(file)).toMatchObject({ DRIVE_MAX_STOP_S: '45', MQTT_USERNAME: 'a b' });
    writeFileSync(file, Buffer.from('\uFEFFA=1', encoding));
    expect(readEnvironment(file).A).toBe('1');
  },
);

it('has every setting in the manual', () => {
  const manual = readFileSync(new URL('../../docs/operators/configuration.md', import.meta.url), 'utf8');
  expect(Object.keys(ConfigSchema.shape).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

it('reads a listening address, and names the setting when it is none', () => {
  const listen = (value: string) => parseConfig({ FLEET_TELEMETRY_LISTEN: value }).FLEET_TELEMETRY_LISTEN;
  expect([listen('0.0.0.0:4443'), listen('[::]:0')]).toEqual([
    { host: '0.0.0.0', port: 4443 },
    { host: '::', port: 0 },
  ]);
  for (const bad of ['4443', 'host', '::1:4443', 'host:70000'])
    expect(() => listen(bad)).toThrow('FLEET_TELEMETRY_LISTEN must be an address and a port');
});

import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ConfigSchema } from '../../src/platform/config/schema.js';
import { packagePath } from '../../src/platform/package.js';
import { startApp } from '../support/app.js';

const read = (name: string): string => readFileSync(packagePath(`deploy/${name}`), 'utf8');

/** The words that the pattern's group matches. Finding none means that the pattern is stale. */
function wordsIn(name: string, pattern: RegExp): string[] {
  const words = [...read(name).matchAll(pattern)].flatMap(([, match = '']) => match.split(' '));
  expect(words, `${pattern} in ${name}`).not.toEqual([]);
  return words;
}

test('the deployment files name only settings that exist', () => {
  const ofOthers = [
    'POSTGRES_USER',
    'POSTGRES_PASSWORD',
    'COMPOSE_FILE',
    'COMPOSE_PROFILES',
    'NODE_ENV',
    'GRAFANA_ADMIN_PASSWORD',
    'GRAFANA_DB_PASSWORD',
  ];
  const names = [
    ...['compose.yaml', 'compose.stream.yaml', 'compose.https.yaml', 'owner/compose.yaml'].flatMap((name) =>
      wordsIn(name, /^ +([A-Z\d_]+):/gm),
    ),
    ...['.env.example', 'voltrail.service', 'Dockerfile'].flatMap((name) =>
      wordsIn(name, /\b([A-Z][A-Z\d_]+)=/g),
    ),
  ];
  expect(names.filter((name) => !(name in ConfigSchema.shape || ofOthers.includes(name)))).toEqual([]);
});

test('they name only paths that exist, and the build is given those that it copies', () => {
  const copied = wordsIn('Dockerfile', /^COPY (?!--from)(.+) \S+$/gm);
  const paths = [
    ...copied,
    ...['compose.yaml', 'owner/compose.yaml'].flatMap((name) => wordsIn(name, /dockerfile: (\S+)/g)),
    ...wordsIn('../.github/workflows/image.yaml', /(deploy\/\S+)/g),
    ...['compose.yaml', 'compose.grafana.yaml']
      .flatMap((name) => wordsIn(name, /- \.\/(?!tls)([^:]+):/g))
      .map((path) => `deploy/${path}`),
    ...wordsIn('voltrail.service', /\/opt\/voltrail\/(\S+)/g),
  ];
  expect(paths.filter((path) => !existsSync(packagePath(path)))).toEqual([]);
  expect(new Set(wordsIn('../.dockerignore', /^!(.+)/gm))).toEqual(new Set(copied));
});

test("the container's Mosquitto has the settings that the tests run on, and a login", () => {
  const shared = (name: string): string[] =>
    read(name).match(/^(?!listener|allow_anonymous|password_file|persistence_location)\w.*/gm) ?? [];
  expect(shared('compose/mosquitto.conf')).toEqual(shared('mosquitto.conf'));
  expect(read('compose/mosquitto.conf')).toMatch(/^allow_anonymous false$/m);
});

test('only the telemetry port is published beyond loopback', () => {
  const ports = ['compose.yaml', 'compose.grafana.yaml'].flatMap((name) =>
    wordsIn(name, /^ +- "?([\d.:]+)"?$/gm),
  );
  expect(ports.filter((port) => !port.startsWith('127.0.0.1:'))).toEqual(['4443:4443']);
});

test('Grafana has no default password, and is given what its provisioning names', () => {
  const overlay = 'compose.grafana.yaml';
  expect(wordsIn(overlay, /PASSWORD: \$\{(\w+):\?/g)).toEqual([
    'GRAFANA_ADMIN_PASSWORD',
    'GRAFANA_DB_PASSWORD',
  ]);
  expect(wordsIn('grafana/provisioning/datasource.yaml', /\$(\w+)/g)).toEqual(
    wordsIn(overlay, /(VOLTRAIL_\w+):/g),
  );
  expect(wordsIn('grafana/provisioning/dashboards.yaml', /path: (.+)/g)).toEqual(
    wordsIn(overlay, /generated:(.+):ro/g),
  );
  expect(
    new Set(wordsIn('grafana/generated/overview.json', /postgresql-datasource",\s+"uid": "(\w+)"/g)),
  ).toEqual(new Set(wordsIn('grafana/provisioning/datasource.yaml', /uid: (.+)/g)));
});

test("the fleet's project and volumes keep their names, and the owner's are apart from them", () => {
  const volumesOf = (name: string) =>
    read(name)
      .split(/^volumes:/m)[1]
      ?.match(/\w+/g);
  expect(wordsIn('compose.yaml', /^name: (.+)/gm)).toEqual(['voltrail']);
  expect(volumesOf('compose.yaml')).toEqual(['data', 'postgres', 'mosquitto', 'spool']);
  expect(wordsIn('owner/compose.yaml', /^name: (.+)/gm)).toEqual(['voltrail-owner']);
  expect(volumesOf('owner/compose.yaml')).toEqual(['data']);
});

test("the owner's settings, over the image's, start with no key and with sign-in on", async () => {
  const given = [...read('owner/compose.yaml').matchAll(/^ +([A-Z_]+): "?(\w*)/gm)];
  const [APP_ENV] = wordsIn('Dockerfile', /\bAPP_ENV=(\w+)/g);
  const app = await startApp({
    env: { APP_ENV, ...Object.fromEntries(given.map((match) => match.slice(1))), LOG_FORMAT: 'json' },
  });
  onTestFinished(() => app.stop());
  expect((await app.get('/vehicles')).body.code).toBe('MISSING_IDENTITY');
  expect(app.logLines.join()).toContain('token=');
});

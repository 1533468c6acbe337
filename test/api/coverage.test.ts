import { afterAll, beforeAll, expect, test } from 'vitest';
import { EVERY_AI_FEATURE } from '../support/ai-features.js';
import { startApp, type TestApp } from '../support/app.js';
import { type Operation, operationsOf, urlOf } from '../support/operations.js';

const VIN = '5YJ3E1EA7KF000001';
const words = (text: string) => text.trim().split(/\s+/);

const TAGS = `Auth, Vehicles, Drives, Charging, Geofences, Settings, Analytics, Tire Pressure, Motor, Climate,
  Security, Charging Telemetry, Media, Vehicle Config, Location, Safety, User Preferences, Software Updates,
  Vampire Drain, Visited Locations, Mileage, Trips, States, System, API Keys, Telemetry, Dev Tools,
  Gas Price, Data Repair, Backup, Export, Chatbot`.split(/,\s+/);

const READINGS = words(`tire-pressure motor climate security charging-telemetry media vehicle-config
  location-snapshots safety user-preferences`);
const under = (prefix: string, names: string) => words(names).map((name) => `${prefix}/${name}`);
const REPAIRED = under('data-repair', 'drive/{} charging/{}');

const PATHS = {
  GET: [
    ...READINGS.flatMap((name) => [name, `${name}/latest`]),
    ...words(`vehicles vehicles/{} drives drives/{} charging charging/{} charging/{}/telemetry geofences
      geofences/{} settings analytics/fleet software-updates vampire-drain vampire-drain/stats locations trips
      api-logs api-logs/stats api-keys telemetry signals/{}/live signals/{}/{}/history share/{}`),
    ...under('auth', 'login callback status'),
    ...under('vehicles/{}', 'positions state energy battery'),
    ...under('drives/{}', 'positions telemetry shares'),
    ...under('gas-price', 'status history'),
    ...under('mileage', 'daily monthly stats'),
    ...under('states', 'timeline daily summary'),
    ...under('system', 'status health version api-usage api-usage/history config-validation errors/catalog'),
    ...under('system', 'workers audit'),
    ...under(
      'devtools',
      'fleet-api-info detect-region test-api token-info db-stats migration-status env-check',
    ),
    ...under('devtools', 'public-key-status fleet-telemetry-config'),
    ...under('backup', 'configs configs/{} runs runs/{} runs/{}/download runs/{}/preview'),
    ...under('export', '{} jobs/{} jobs/{}/download'),
    ...words('data-repair/stale-sessions scheduled-exports settings/export'),
  ],
  POST: [
    ...words(`auth/refresh auth/disconnect vehicles/sync vehicles/{}/wake vehicles/{}/command geofences
      settings/suspend-api gas-price/poll gas-price/toggle api-keys api-keys/{}/revoke telemetry drives/{}/share`),
    ...under(
      'devtools',
      'register-partner generate-keypair pair-vehicle-key fleet-telemetry-subscribe mqtt-test',
    ),
    ...REPAIRED.flatMap((record) => under(record, 'close preview')),
    ...under('backup', 'configs configs/{}/trigger quick runs/{}/verify'),
    ...words('export/jobs export/jobs/import scheduled-exports settings/import'),
  ],
  PUT: [...words('geofences/{} settings gas-price/config backup/configs/{}'), ...REPAIRED],
  DELETE: [
    ...words(
      'vehicles/{} geofences/{} api-keys/{} shares/{} devtools/fleet-telemetry-config backup/configs/{}',
    ),
    ...REPAIRED,
  ],
};

let app: TestApp;
let admin: ReturnType<TestApp['as']>;
let operations: Operation[];

beforeAll(async () => {
  app = await startApp({
    env: { ...EVERY_AI_FEATURE, RATE_LIMIT_PER_MIN: '0', FORWARD_AUTH_HEADER: 'X-Forwarded-User' },
  });
  admin = app.as('alice');
  operations = await operationsOf(admin);
});
afterAll(() => app.stop());

test('every specified tag has operations', () => {
  const used = new Set(operations.flatMap(({ tags }) => tags));
  expect(TAGS.filter((tag) => !used.has(tag))).toEqual([]);
});

test('every specified path exists', () => {
  const served = new Set(operations.map(({ method, path }) => `${method} ${path.replace(/\{\w+\}/g, '{}')}`));
  const wanted = Object.entries(PATHS).flatMap(([method, paths]) =>
    paths.map((path) => `${method} /${path}`),
  );
  expect(wanted.filter((route) => !served.has(route))).toEqual([]);
});

test('every GET answers for a car with no data', async () => {
  await app.services.registry.resolve([VIN]);
  const vehicle_id = await app.vehicleId(VIN);
  // These stream without end, ask the vendor or the AI provider, or are served at the root.
  const elsewhere =
    /^\/(events|changes\/stream|graphql|chatbot\/stream|ai\/provider|auth\/(login|callback)|vendor\/|tesla\/|\.well-known|healthz|readyz|metrics)|\/state$|^\/vehicles\/.+\/schedules$/;
  const gets = operations.filter(({ method, path }) => method === 'GET' && !elsewhere.test(path));
  const month = { start_date: '2025-03-01', end_date: '2025-03-31', date: '2025-03-30' };
  const urls = new Set(
    gets.flatMap((get) =>
      [{}, { vehicle_id }, { vehicle_id, ...month }].flatMap((values) => urlOf(get, values as never) ?? []),
    ),
  );
  expect(urls.size).toBeGreaterThan(100);

  const faults: string[] = [];
  for (const url of urls) {
    // Outputs are checked against their schemas, so a NaN in a number field shows as a 500.
    const { status, body } = await admin.get(url);
    const text = JSON.stringify(body);
    const mayRefuse = /\/latest|^\/(dev-?tools|auth)\//.test(url) && status !== 500;
    if ((status !== 200 && !mayRefuse) || /\bNaN\b|Infinity|Invalid Date/.test(text))
      faults.push(`${url}: ${status} ${text.slice(0, 200)}`);
  }
  expect(faults).toEqual([]);
});

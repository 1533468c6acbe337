import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { root } from '../../../scripts/project.js';
import type { Signal, SignalValue } from '../../../src/domain/signals/index.js';
import { refreshCosts } from '../../../src/features/costs/charging/bills.js';
import { addBill } from '../../../src/features/costs/index.js';
import { parquetFile } from '../../../src/features/transfer/account/parquet-file.js';
import { signalsFile } from '../../../src/features/transfer/account/signals-file.js';
import { openFile } from '../../../src/features/transfer/imports/formats.js';
import { runImport } from '../../../src/features/transfer/imports/run.js';
import { startApp, type TestApp } from '../../support/app.js';

const vin = '5YJ3E1EA7KF000801';
const oddVin = '5YJ3E1EA7KF000802';
const FIXTURES = join(root, 'test/fixtures/formats');
const START = Date.UTC(2026, 0, 31, 12);
const time = (minute: number) => new Date(START + minute * 60_000).toISOString();
const at = (minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: time(minute) }));
const place = (mile: number) => ({ latitude: 40 + mile * 0.01447, longitude: 9 });
const drive = (minute: number, mile: number) =>
  Array.from({ length: 6 }, (_, i) =>
    at(minute + i, {
      Gear: i < 5 ? 'D' : 'P',
      VehicleSpeed: i < 5 ? 60 : 0,
      Odometer: 1000 + mile + i,
      Location: place(mile + i),
    }),
  ).flat();
const charge = Array.from({ length: 6 }, (_, i) =>
  at(200 + i * 5, {
    DetailedChargeState: i < 5 ? 'DetailedChargeStateCharging' : 'DetailedChargeStateComplete',
    DCChargingEnergyIn: i,
    BatteryLevel: 50 + i,
  }),
).flat();

const VALUES: SignalValue[] = [
  ...[
    12,
    '12',
    0,
    -0,
    0.1 + 0.2,
    1.234,
    5e-324,
    -1.7976931348623157e308,
    1e21,
    true,
    false,
    'true',
    null,
    'null',
  ],
  ...[
    '',
    ' padded ',
    'Charging',
    '=1+1',
    "'=1+1",
    'a\r\n\r\nb;"c",}',
    '2026.20',
    'Ærø 🚗',
    [1, '2'],
    { a: { b: '{' } },
  ],
];
const odd: Signal[] = VALUES.map((value, i) => ({
  vin: oddVin,
  field: i % 2 ? 'Odometer' : '=Odd',
  value,
  ts: START * 1000 + i,
}));

const options = { env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } };
let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let folder: string;
let car: number;

async function ok(reply: ReturnType<typeof alice.get>) {
  const { status, body } = await reply;
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body;
}

async function download(path: string, user = 'alice'): Promise<Buffer> {
  const reply = await fetch(`${app.url}/api/v1${path}`, { headers: { 'x-forwarded-user': user } });
  expect(reply.status).toBe(200);
  return Buffer.from(await reply.arrayBuffer());
}

async function save(content: Parameters<typeof writeFile>[1]): Promise<string> {
  await writeFile(join(folder, 'file'), content);
  return join(folder, 'file');
}

async function read(content: Parameters<typeof writeFile>[1]) {
  const reader = (await openFile(app.services, await save(content), 'file')).read({
    now: app.services.clock.now(),
  });
  let [signals, refusals]: [Signal[], object[]] = [[], []];
  for (;;) {
    const { done, value } = await reader.next();
    if (done) return { signals, refusals, warnings: value.warnings };
    [signals, refusals] = [signals.concat(value.signals), refusals.concat(value.refusals)];
  }
}

/** Every line of an account export, without the time of the export. */
async function account(user = 'alice') {
  const text = gunzipSync(await download('/export/account', user)).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line, (key, value) => (key === 'exported_at' ? undefined : value)));
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'account-'));
  app = await startApp(options);
  alice = app.as('alice');
  await app.ingest(
    [...drive(0, 0), ...drive(60, 5), ...drive(120, 10), ...charge, ...at(400, { Gear: 'P' })],
    alice,
  );
  car = await app.vehicleId(vin);
  const post = (path: string, body: object) => ok(alice.post(path, body));
  await ok(alice.put('/settings', { timezone: 'Europe/Oslo', currency: 'NOK', theme: 'dark' }));
  await ok(alice.put('/notifications/quiet-hours', { start: '22:00', end: '07:00' }));
  await post('/geofences', { name: 'Home', ...place(0), radius: 100 });
  const fence = await post('/geofences', { name: 'Home', ...place(15), radius: 100, cost_per_kwh: 2 });
  const chat = await post('/notifications', {
    name: 'Chat',
    type: 'telegram',
    config: { bot_token: '1:SECRET', chat_id: 5 },
  });
  await post('/notifications', {
    name: 'Hook',
    type: 'webhook',
    config: { url: 'http://127.0.0.1:9/SECRET', secret: 'SECRET' },
  });
  const targets = { vehicle_id: car, channel_ids: [chat.id] };
  const rule = await post('/alerts/rules', {
    name: 'Arrival',
    type: 'geofence_enter',
    geofence_id: fence.id,
    ...targets,
  });
  await post('/automations', {
    name: 'Valet',
    trigger: 'rule',
    rule_id: rule.id,
    conditions: [{ type: 'place', geofence_id: fence.id }],
    actions: [{ type: 'command', command: 'speed_limit_on', params: { pin: '7391' } }],
    ...targets,
  });
  await post('/notifications/schedules', { name: 'Weekly', cron: '0 8 * * 1', vehicle_ids: [car] });

  const [third, second, first] = await ok(alice.get('/drives'));
  await ok(
    alice.put(`/drives/${first.id}`, { notes: 'To the "office"', tags: ['work'], purpose: 'business' }),
  );
  await ok(alice.put(`/drives/${third.id}`, { notes: 'Hidden' }));
  await ok(alice.put(`/data-repair/drive/${second.id}`, { distance_m: 9000 }));
  await ok(alice.delete(`/data-repair/drive/${third.id}?reason=Test`));
  const [session] = await ok(alice.get('/charging'));
  await ok(alice.patch(`/charging/${session.id}`, { cost: 42.5 }));
  await post('/trips', { vehicle_id: car, name: 'Winter', from: time(0), to: time(100) });
  await ok(alice.put(`/vehicles/${car}/battery`, { original_capacity_wh: 75_000 }));
  if (process.env.WRITE_FIXTURES) {
    await writeFile(join(FIXTURES, 'account-v1.jsonl.gz'), await download('/export/account'));
    await writeFile(join(FIXTURES, 'settings-v1.json'), await download('/settings/export'));
    for (const format of ['csv', 'json'])
      for (const type of ['signals', 'positions'])
        await writeFile(
          `/tmp/acct-${type}.${format}`,
          await download(`/export/${type}?format=${format}&vehicle_id=${car}`),
        );
  }
});
afterAll(async () => {
  await app.stop();
  await rm(folder, { recursive: true });
});

describe('signals', () => {
  // The values never pass through a database here, so that the formats alone are under test.
  const exported = (format: 'csv' | 'json' | 'parquet') => {
    const byField = (fields: string[]) =>
      new Map(fields.map((name) => [name, odd.filter(({ field }) => field === name)]));
    const services = {
      db: { em: () => ({ find: async () => [{ id: 1, vin: oddVin }] }) },
      signalLog: {
        fields: async () => ['=Odd', 'Odometer'],
        read: async (_: number, fields: string[]) => byField(fields),
      },
    };
    return signalsFile(services as never, { vehicleIds: [1], format });
  };
  const textOf = async (format: 'csv' | 'json') => readFile(await save(exported(format)), 'utf8');

  it.each(['csv', 'json', 'parquet'] as const)('keeps every type and bit in %s', async (format) => {
    expect(await read(exported(format))).toEqual({ signals: odd, refusals: [] });
  });

  it.each(['csv', 'json', 'parquet'] as const)('reads its %s export back as the same log', async (format) => {
    const { signals } = await read(await download(`/export/signals?format=${format}&vehicle_id=${car}`));
    const stored = await app.services.signalLog.read(car, await app.services.signalLog.fields(car), {
      limitPerField: 100,
    });
    expect(signals).toHaveLength(91);
    for (const [field, samples] of stored)
      expect(signals.filter((one) => one.field === field)).toMatchObject(
        samples.map(({ ts, value }) => ({ ts, value })),
      );
  });

  it('writes Parquet a row group at a time', async () => {
    const all = Array.from({ length: 55_000 }, (_, i) => ({
      vin,
      field: 'Soc',
      value: i / 7,
      ts: START * 1000 + i,
    }));
    async function* batches() {
      for (let i = 0; i < all.length; i += 5000) yield all.slice(i, i + 5000);
    }
    const chunks: Uint8Array[] = [];
    for await (const chunk of parquetFile(batches())) chunks.push(chunk);
    expect(chunks).toHaveLength(2);
    expect(JSON.stringify((await read(chunks)).signals) === JSON.stringify(all)).toBe(true);
    await expect(read(chunks.slice(0, 1))).rejects.toThrow('cut off');
  });

  it('reads JSON that was laid out again, and tells one that is cut off', async () => {
    const text = await textOf('json');
    const rows = JSON.parse(text);
    for (const indent of [0, 2])
      expect((await read(JSON.stringify(rows, null, indent))).signals).toHaveLength(odd.length);
    for (const cut of [3, 20])
      expect((await read(text.slice(0, -cut))).refusals).toMatchObject([
        { reason: expect.stringContaining('cut off') },
      ]);
    const broken = await read(text.replace('"value_si":true}', '"value_si":tr'));
    expect([broken.signals.length, broken.refusals.length]).toEqual([odd.length - 1, 1]);
  });

  it('reads a CSV that a spreadsheet saved again', async () => {
    const row = (rest: string) => `${time(0)};${vin};${rest}\r\n`;
    const rows = ['Soc;number;1,234', 'Locked;boolean;TRUE', 'Name;text;12', 'Soc;number;many']
      .map(row)
      .join('');
    const { signals, refusals } = await read(
      Buffer.from(`\uFEFFMy car\r\n\r\nTimestamp;VIN;Field;Type;Value_SI\r\n${rows}`, 'utf16le'),
    );
    expect(signals.map(({ value }) => value)).toEqual([1.234, true, '12']);
    expect(refusals).toEqual([{ where: 'line 7', reason: 'The value_si is not of the type number.' }]);
  });

  it.each(['csv', 'json'])(
    'takes positions as %s, and names what to export in place of records',
    async (format) => {
      const file = (type: string) => download(`/export/${type}?format=${format}&vehicle_id=${car}`);
      const { signals } = await read(await file('positions'));
      expect(signals.filter(({ field }) => field === 'Location')).toHaveLength(18);
      expect(signals).toContainEqual({ vin, field: 'Odometer', value: 1_609_344, ts: START * 1000 });
      for (const type of ['drives', 'charging', 'trips'])
        await expect(read(await file(type))).rejects.toThrow('Export the signals or the account');
    },
  );
});

describe('settings', () => {
  it('has names for ids, and no secrets', async () => {
    const document = await ok(alice.get('/settings/export'));
    expect(JSON.stringify(document)).not.toMatch(/SECRET|"7391"|(?<!chat)_ids?"/);
    expect(document.alert_rules).toMatchObject([{ vin, geofence: 'Home (2)', channels: ['Chat'] }]);
    expect(await ok(alice.post('/settings/import', document))).toMatchObject({
      geofences: { added: 0, kept: 2 },
      notices: [],
    });
  });

  it('is all or nothing, and follows the access rules', async () => {
    const bob = app.as('bob');
    const document = JSON.parse(await readFile(join(FIXTURES, 'settings-v1.json'), 'utf8'));
    const empty = { ...(await ok(bob.get('/settings/export'))), exported_at: expect.any(String) };
    const refused = async (change: object, status: number, message: RegExp) => {
      const reply = await bob.post('/settings/import', { ...document, ...change });
      expect([reply.status, JSON.stringify(reply.body)]).toEqual([status, expect.stringMatching(message)]);
    };
    await refused({}, 400, /alert_rules.0.*no vehicle/);
    await ok(alice.post(`/vehicles/${car}/shares`, { subject: 'bob', level: 'viewer' }));
    await refused({}, 403, /automations.0.*driver/);
    await refused({ version: 2, later: [] }, 400, /EXPORT_TOO_NEW/);
    await refused({ geofences: [{ name: 'X', ...place(0), radius: -1 }] }, 400, /geofences.0.radius/);
    const hook = { name: 'Hook', type: 'webhook', config: { url: app.url } };
    expect((await bob.post('/settings/import', { ...document, channels: [hook] })).body).toMatchObject({
      code: 'OUTBOUND_REFUSED',
    });
    const allowed = { ...document, automations: [] };
    expect(await ok(bob.post('/settings/import?dry_run=true', allowed))).toMatchObject({
      alert_rules: { added: 1 },
    });
    expect(await ok(bob.get('/settings/export'))).toEqual(empty);

    expect((await ok(bob.post('/settings/import', allowed))).notices).toEqual([
      'The channel "Chat" is switched off. Enter its bot_token again, then switch it on.',
      'The channel "Hook" is switched off. Enter its url and secret again, then switch it on.',
    ]);
    const [chat] = await ok(bob.get('/notifications'));
    expect(await ok(bob.get('/alerts/rules'))).toMatchObject([
      { enabled: true, vehicle_id: car, channel_ids: [chat.id] },
    ]);
    expect(await ok(bob.post(`/notifications/${chat.id}/test`))).toEqual({
      success: false,
      message: 'The channel lacks its bot_token.',
    });
    expect((await account('bob')).map(({ kind }) => kind)).toEqual([undefined, 'settings', 'end']);
  });
});

describe('the account', () => {
  it('tells a file that is cut off, changed or newer', async () => {
    const lines = (await account()).map((line) => `${JSON.stringify(line)}\n`);
    expect((await read(lines)).warnings).toEqual([]);
    expect((await read(lines.slice(0, -5))).warnings).toEqual([expect.stringContaining('cut off')]);
    expect((await read(lines.toSpliced(-3, 1))).warnings).toEqual([
      expect.stringContaining('91 signal lines, but holds 90'),
    ]);
    await expect(read(lines.join('').replace('"version":1', '"version":2'))).rejects.toThrow(
      'Upgrade Voltrail',
    );
  });

  it('gives the same history in another install, once', async () => {
    const fees = [{ type: 'charging', amount: 30, currency: 'NOK', energy_wh: 5500, duration_s: null }];
    const bill = { session: '1', started_at: time(200), ended_at: time(225), amount: 30, currency: 'NOK' };
    await addBill(app.services.db, { ...bill, vehicle_id: car, site_name: 'Gol', energy_wh: 5500, fees });
    await refreshCosts(app.services, new AbortController().signal);
    const before = await account();
    expect(before.filter(({ kind }) => kind === 'charge' || kind === 'bill')).toMatchObject([
      { billed_site_name: 'Gol', billed_energy_wh: 5500, billed_fees: fees },
      { site_name: 'Gol', energy_wh: 5500, fees },
    ]);
    const path = await save(await download('/export/account'));
    await app.stop();
    app = await startApp(options);
    alice = app.as('alice');
    await ok(alice.get('/settings'));

    const { report } = await runImport(app.services, path, {});
    expect(report?.warnings).toContainEqual(expect.stringMatching(/"Valet" is switched off. Enter the PIN/));
    const after = await account();
    expect(after.slice(2)).toEqual(before.slice(2));
    expect(after[1].document).toMatchObject({
      ...before[1].document,
      channels: [{ enabled: false }, { enabled: false }],
      automations: [{ ...before[1].document.automations[0], enabled: false }],
    });

    // The kept file holds the same account, as the first release of the format wrote it.
    expect(await runImport(app.services, join(FIXTURES, 'account-v1.jsonl.gz'), {})).toMatchObject({
      accepted: 0,
      duplicates: 91,
      refused: 0,
      report: { warnings: [], vehicles: [{ source: { drives: 2, charges: 1 } }] },
    });
    expect(await account()).toEqual(after);

    const [valet] = await ok(alice.get('/automations'));
    expect((await alice.patch(`/automations/${valet.id}/toggle`, {})).status).toBe(400);
    const [hiding] = await ok(alice.get(`/data-repair/edits?vehicle_id=${await app.vehicleId(vin)}`));
    await ok(alice.post(`/data-repair/edits/${hiding.id}/undo`));
    expect(await ok(alice.get('/drives'))).toMatchObject([
      { notes: 'Hidden' },
      { distance_m: 9000 },
      { tags: ['work'] },
    ]);
  });
});

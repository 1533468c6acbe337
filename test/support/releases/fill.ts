import { URI } from 'otpauth';
import { MILLISECOND, MINUTE, toMicros } from '../../../src/domain/time.js';
import { scenario } from '../scenarios.js';
import { HOME, LoggedCar, Tables } from '../teslamate/logger.js';
import type { Release } from './release.js';

export const LINKED_VINS = {
  commuter: '5YJ3E1EA7KF000101',
  tourer: '5YJ3E1EA7KF000102',
  /** Waiting work concerns this car, so that what is read of the others stays as it is. */
  busy: '5YJ3E1EA7KF000103',
  sold: '5YJ3E1EA7KF000104',
  polled: '5YJ3E1EA7KF000105',
};
const VINS = { ...LINKED_VINS, bobs: '5YJ3E1EA7KF000106', imported: '5YJ3E1EA7KF000107' };

/** Half an hour off UTC and without summer time, so a lost zone shows and a day has 24 hours. */
export const TIMEZONE = 'Asia/Kolkata';
const ODD_TEXT = 'Café "Ø", 50% \\ it\'s\n=1+1 🚗';
const ODD_NAME = 'Café "Ø", it\'s';

type Cars = Record<keyof typeof VINS, number>;

async function link({ as, tesla }: Release, user: string, vins: string[]) {
  tesla.signInAs(user, vins);
  const login = await as(user).request('GET', '/auth/login');
  const consent = await fetch(login.headers.get('location') ?? '', { redirect: 'manual' });
  await as(user).get(`/auth/callback${new URL(consent.headers.get('location') ?? '').search}`);
  await as(user).post('/vehicles/sync');
}

function teslaMateDump(): string {
  const tables = new Tables();
  const prices = { cost_per_unit: 0.3, billing_type: 'per_kwh' };
  tables.add('geofences', { ...HOME, ...prices, name: 'Old home', radius: 100 });
  const to = tables.add('addresses', {
    latitude: 48.13,
    longitude: 11.5,
    road: 'Werkstraße',
    city: 'Garching',
  });
  new LoggedCar(tables, { vin: VINS.imported, name: 'Old car' }, Date.parse('2025-05-05T08:00:00Z'), 5000)
    .update('2025.8.3')
    .drive(3, { to })
    .wait(120, 'asleep')
    .update('2025.14.1')
    .drive(-3)
    .wait(5)
    .charge({ kw: 11, kwh: 4, cost: 2.5 })
    .wait(30);
  return [...tables.dump()].join('');
}

async function addCars(release: Release): Promise<Cars> {
  const [alice, bob] = [release.as('alice'), release.as('bob')];
  const idOf = async (vin: string) =>
    (await release.sql(`select id from vehicles where vin = '${vin}'`))[0].id;
  await alice.put('/settings', { timezone: TIMEZONE, currency: 'EUR', electricity_price: 0.31 });
  await bob.put('/settings', { timezone: 'America/Denver', currency: 'USD', units: 'imperial' });

  await link(release, 'bob', [VINS.polled]);
  await release.restart({ POLL_ENABLED: 'true' });
  await release.until('exists (select from poll_memories) and exists (select from signals)');
  await release.restart();
  await link(release, 'alice', [VINS.commuter, VINS.tourer, VINS.busy, VINS.sold]);

  await alice.post('/telemetry/ingest', { signals: scenario('commute', VINS.commuter) });
  await alice.post('/telemetry/ingest', { signals: scenario('road-trip', VINS.tourer) });
  await alice.post('/telemetry/ingest', {
    signals: [{ vin: VINS.commuter, field: 'Odometer', value: 1, ts: '2099-01-01T00:00:00Z' }],
  });
  await alice.upload('teslamate.sql', teslaMateDump());
  // Only an admin can add a car that no Tesla account lists.
  const [first, ...rest] = scenario('lost-signal', VINS.bobs);
  await alice.post('/telemetry/ingest', { signals: [first] });
  await alice.put(`/admin/vehicles/${await idOf(VINS.bobs)}/owner`, { subject: 'bob' });
  const lines = rest.map((signal) => JSON.stringify(signal));
  await bob.upload('lost signal.jsonl', `${lines.join('\n')}\nnot a signal\n`);
  await release.until("not exists (select from imports where status <> 'completed')");
  await release.computeHistory();

  const ids = Object.entries(VINS).map(async ([name, vin]) => [name, await idOf(vin)]);
  return Object.fromEntries(await Promise.all(ids));
}

async function annotateHistory({ as, tesla }: Release, cars: Cars) {
  const alice = as('alice');
  const [back, out] = await alice.get(`/drives?vehicle_id=${cars.commuter}`);
  const geofence = await alice.post('/geofences', {
    name: ODD_NAME,
    latitude: back.end_latitude,
    longitude: back.end_longitude,
    radius: 150,
    cost_per_kwh: 0.28,
    session_fee: 0.5,
    currency: 'EUR',
    tariffs: [{ cost_per_kwh: 0.12, start_time: '01:00', end_time: '06:00' }],
  });
  const tags = ['a,b', 'say "hi"', '{c}', 'null', 'back\\slash'];
  await alice.put(`/drives/${out.id}`, { notes: ODD_TEXT, tags, purpose: 'business' });
  await alice.put(`/data-repair/drive/${back.id}`, { distance_m: 13_500, reason: ODD_NAME });
  const { token } = await alice.post(`/drives/${out.id}/share`, { expires_in_days: 30 });
  await alice.put(`/vehicles/${cars.commuter}/battery`, { original_capacity_wh: 75_000 });

  const trip = await alice.post('/trips', {
    vehicle_id: cars.tourer,
    name: ODD_NAME,
    start_date: '2026-04-11',
    end_date: '2026-04-12',
  });
  const [fast] = await alice.get(`/charging?vehicle_id=${cars.tourer}`);
  tesla.addBilledCharge({
    vin: VINS.tourer,
    site: 'Motorway services',
    from: toMicros(fast.started_at),
    to: toMicros(fast.ended_at),
    energyKwh: 38,
    totalDue: 17.1,
    currency: 'EUR',
  });
  await alice.post(`/vehicles/${cars.tourer}/charging-history/sync`);
  await alice.put('/gas-price/config', { source: 'manual', price: 1.79, unit: 'litre', currency: 'EUR' });
  return { geofence: geofence.id, drive: out.id, charge: fast.id, trip: trip.id, driveToken: token };
}

async function grantAccess({ as, clock }: Release, cars: Cars) {
  const [alice, bob] = [as('alice'), as('bob')];
  const group = await alice.post('/groups', { name: ODD_NAME, vehicle_ids: [cars.commuter, cars.tourer] });
  await alice.post(`/groups/${group.id}/shares`, { subject: 'bob', level: 'viewer' });
  await alice.post(`/vehicles/${cars.commuter}/shares`, { subject: 'bob', level: 'driver' });
  const { key } = await alice.post('/api-keys', {
    name: 'One car',
    scopes: ['read'],
    vehicle_ids: [cars.tourer],
  });
  const old = await alice.post('/api-keys', { name: 'Revoked', scopes: ['read', 'write'] });
  await alice.post(`/api-keys/${old.id}/revoke`);

  const { otpauth_url } = await bob.post('/auth/totp/enroll');
  const code = () => URI.parse(otpauth_url).generate({ timestamp: clock.now() / MILLISECOND });
  await bob.post('/auth/totp/verify', { code: code() });
  clock.advance(MINUTE);
  await bob.post('/auth/totp/sudo', { code: code() });
  return { group: group.id, apiKey: key, revokedKey: old.key, totpUrl: otpauth_url };
}

async function useTesla({ as }: Release, cars: Cars, group: number) {
  const alice = as('alice');
  await alice.post('/devtools/fleet-telemetry-config', { group_id: group });
  await alice.post('/devtools/fleet-telemetry-config', { vehicle_id: cars.sold });
  await alice.post(`/vehicles/${cars.commuter}/command`, { command: 'flash_lights', wake: true });
}

async function addChannels(release: Release) {
  const alice = release.as('alice');
  const add = async (name: string, type: string, config: object, enabled = true) =>
    (await alice.post('/notifications', { name, type, config, enabled })).id;
  // These two hold their own address, which a test cannot point at a server of its own.
  await add('Hook', 'webhook', { url: 'https://hooks.invalid/in?key=1', secret: 'hook-secret' }, false);
  const login = { username: 'mailer', password: 'mail-secret' };
  await add(
    'Mail',
    'email',
    { host: 'mail.invalid', from: 'a@mail.invalid', to: 'b@mail.invalid', ...login },
    false,
  );
  const telegram = await add('Telegram', 'telegram', { bot_token: '123456:bot-secret', chat_id: 42 });
  const pushover = await add('Pushover', 'pushover', { token: 'app-secret', user: 'user-secret' });
  await alice.put(`/notifications/${pushover}/preferences`, { muted_types: ['sentry_mode'] });
  await release.as('bob').put('/notifications/quiet-hours', { enabled: true, start: '22:00', end: '07:00' });
  return { telegram, pushover };
}

async function finishSomeWork(release: Release, cars: Cars, channel: number) {
  const alice = release.as('alice');
  const automation = await alice.post('/automations', {
    name: 'Finished',
    vehicle_id: cars.commuter,
    trigger: 'webhook',
    actions: [
      { type: 'command', command: 'honk_horn' },
      { type: 'notification', message: ODD_NAME },
    ],
    channel_ids: [channel],
  });
  await alice.post(`/automations/webhook/${automation.webhook_token}`);
  const job = await alice.post('/export/jobs', { type: 'logbook', format: 'csv', vehicle_id: cars.commuter });
  const backup = await alice.post('/backup/quick');
  await release.until(
    `exists (select from command_queue where status = 'succeeded')
     and exists (select from deliveries where status = 'sent')
     and exists (select from export_jobs where status = 'completed')
     and exists (select from backup_runs where status = 'completed')
     and not exists (select from address_requests)`,
  );
  return { finishedAutomation: automation.id, finishedExport: job.id, finishedBackup: backup.id };
}

/** Uses the product as two owners would, and lets all the work that follows finish. */
export async function fill(release: Release) {
  const cars = await addCars(release);
  const history = await annotateHistory(release, cars);
  const access = await grantAccess(release, cars);
  await useTesla(release, cars, access.group);
  const channels = await addChannels(release);
  // Packing runs every ten minutes.
  release.clock.advance(10 * MINUTE);
  await release.until(`(select packed_until > 0 from vehicles where id = ${cars.commuter})`);
  const finished = await finishSomeWork(release, cars, channels.telegram);
  return { cars, channels, ...history, ...access, ...finished };
}

export type Filled = Awaited<ReturnType<typeof fill>>;

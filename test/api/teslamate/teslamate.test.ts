import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { z } from 'zod';
import { commandFor } from '../../../src/api/teslamate/commands.js';
import { HOUR } from '../../../src/domain/time.js';
import { Budget } from '../../../src/features/accounts/index.js';
import type { Reply, TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { ok } from '../../support/priced-charges.js';
import { cookieFrom, PASSWORD, printedToken } from '../../support/sign-in.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../../support/tesla.js';
import { DAY, drive, HOME, NOW, OFFICE, SUPERCHARGE, signalsOf } from './day.js';
import * as shapes from './shapes.js';

const NO_ROWS = { error: 'No rows were returned!' };
const near = (value: number) => expect.closeTo(value, 2);

const clock = new ManualClock(NOW);
let linked: LinkedApp;
let app: TestApp;
/** Alice owns both. Bob and Carol are members who see only Nova. */
let nova: number;
let simulated: number;
const keys: Record<string, string> = {};

async function request(path: string, headers = {}, init: RequestInit = {}): Promise<Reply> {
  const response = await fetch(`${app.url}/teslamate${path}`, { headers, redirect: 'manual', ...init });
  const text = await response.text();
  return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
}

const bearer = (user: string) => ({ authorization: `Bearer ${keys[user]}` });
const basic = (password = '') => ({ authorization: `Basic ${btoa(`anyone:${password}`)}` });
const get = (path: string, user = 'bob') => request(`/api/v1${path}`, bearer(user));

/** The `data` of a reply that has exactly this shape. */
async function read(shape: z.ZodType, path: string, user = 'bob') {
  const { status, body } = await get(path, user);
  expect([status, shape.safeParse(body).error?.issues], JSON.stringify(body)).toEqual([200, undefined]);
  return body.data;
}

async function newKey(user: string, fields: object = {}): Promise<string> {
  return (await ok(app.as(user).post('/api-keys', { name: 'Phone', ...fields }))).key;
}

let cars = 0;

async function newCar(subject: string, frames: Parameters<typeof signalsOf>[1] = []) {
  const vin = `5YJ3E1EA7KF9${String(++cars).padStart(5, '0')}`;
  await app.services.registry.resolve([vin]);
  const id = await app.vehicleId(vin);
  keys[subject] ??= await newKey(subject);
  await ok(app.as('alice').put(`/admin/vehicles/${id}/owner`, { subject }));
  if (frames.length > 0) await app.ingest(signalsOf(vin, frames), app.as('alice'));
  return id;
}

beforeAll(async () => {
  linked = await startLinkedApp({
    clock,
    env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User' },
  });
  app = linked.app;
  const alice = app.as('alice');
  keys.alice = await newKey('alice', { scopes: ['read', 'command'] });
  await ok(alice.post('/geofences', { name: 'Home', ...HOME, radius: 100 }));
  await ok(alice.post('/geofences', { name: 'Büro 100%', ...OFFICE, radius: 100 }));
  simulated = await app.vehicleId(SIMULATED_VIN);
  await app.ingest(signalsOf(SIMULATED_VIN, [...drive('05', 500, 90), ...SUPERCHARGE]), alice);
  nova = await newCar('alice', DAY);
  const settings = {
    bob: { timezone: 'Europe/Berlin' },
    carol: { timezone: 'America/St_Johns', units: 'imperial' },
  };
  for (const [subject, chosen] of Object.entries(settings)) {
    await ok(app.as(subject).put('/settings', chosen));
    await ok(alice.post(`/vehicles/${nova}/shares`, { subject }));
    keys[subject] = await newKey(subject, { scopes: ['read', 'command'] });
  }
  const [, charge] = await ok(alice.get(`/charging?vehicle_id=${nova}`));
  await ok(alice.put(`/charging/${charge.id}`, { cost: 9.5, currency: 'EUR' }));
  await ok(alice.put(`/vehicles/${nova}/battery`, { original_capacity_wh: 80_000 }));
  await ok(alice.put('/integrations/teslamate-api', { enabled: true }));
});
afterAll(() => linked.stop());

describe.each([
  {
    user: 'bob',
    units: { unit_of_length: 'km', unit_of_temperature: 'C' },
    mile: 1.609344,
    ...{ topSpeed: 105, outside: 10, inside: 20, pressure: [2.9, 'bar'] as const },
    times: {
      '07:00': '08:00:00+01:00',
      '12:00': '13:00:00+01:00',
      '14:00': '15:00:00+01:00',
      '20:00': '21:00:00+01:00',
    },
  },
  {
    user: 'carol',
    units: { unit_of_length: 'mi', unit_of_temperature: 'F' },
    mile: 1,
    ...{ topSpeed: 65, outside: 50, inside: 68, pressure: [42.061, 'psi'] as const },
    times: {
      '07:00': '03:30:00-03:30',
      '12:00': '08:30:00-03:30',
      '14:00': '10:30:00-03:30',
      '20:00': '16:30:00-03:30',
    },
  },
])('in $units.unit_of_length, for a member who sees one car of two', (given) => {
  const { user, units, mile, topSpeed, outside, inside, pressure, times } = given;
  const miles = (count: number) => near(count * mile);
  const at = (utc: keyof typeof times) => `2026-03-02T${times[utc]}`;
  const ofNova = (shape: z.ZodType, path: string) => read(shape, `/cars/${nova}${path}`, user);

  it('lists the car', async () => {
    const { cars } = await read(shapes.Cars, '/cars', user);
    expect(cars).toMatchObject([
      {
        car_id: nova,
        name: 'Nova',
        // 75 kWh for 300 miles, in any unit.
        car_details: { model: '3', efficiency: 0.155 },
        car_exterior: { exterior_color: 'DeepBlue', wheel_type: 'Pinwheel18' },
        teslamate_stats: { total_drives: 2, total_charges: 1, total_updates: 2 },
      },
    ]);
    expect(await ofNova(shapes.Cars, '')).toEqual({ cars });
  });

  it('gives its status', async () => {
    expect(await ofNova(shapes.Status, '/status')).toMatchObject({
      car: { car_id: nova, car_name: 'Nova' },
      units: { ...units, unit_of_pressure: pressure[1] },
      status: {
        state: 'charging',
        state_since: at('20:00'),
        odometer: expect.closeTo(1020 * mile, 1),
        car_status: { locked: true, center_display_state: 7 },
        car_geodata: { geofence: 'Home', ...HOME, location: HOME },
        car_versions: { version: '2026.8.3', update_available: true, update_version: '2026.14.1' },
        climate_details: { inside_temp: inside, outside_temp: outside },
        battery_details: { battery_level: 78, rated_battery_range: miles(234) },
        charging_details: {
          ...{ plugged_in: true, charging_state: 'charging', charge_energy_added: 1.5 },
          ...{ charger_power: 4, charger_actual_current: 16, charger_voltage: 230, charger_phases: 1 },
        },
        tpms_details: { tpms_pressure_fl: near(pressure[0]), tpms_pressure_fr: 0 },
      },
    });
  });

  it('gives its drives', async () => {
    const list = await ofNova(shapes.Drives, '/drives');
    const morning = {
      ...{ start_date: at('07:00'), start_address: 'Home', end_address: 'Büro 100%' },
      ...{ duration_min: 20, duration_str: '00:20', speed_max: topSpeed, speed_avg: miles(30) },
      odometer_details: {
        odometer_start: miles(1000),
        odometer_end: miles(1010),
        odometer_distance: miles(10),
      },
      battery_details: { start_battery_level: 44, end_battery_level: 40, is_sufficiently_precise: true },
      range_rated: { start_range: miles(132), end_range: miles(120), range_diff: miles(12) },
      ...{
        outside_temp_avg: outside,
        energy_consumed_net: 3,
        consumption_net: expect.closeTo(300 / mile, 1),
      },
    };
    expect(list).toMatchObject({ units, drives: [{ end_address: 'Home' }, morning] });

    const { drive } = await ofNova(shapes.Drive, `/drives/${list.drives[1].drive_id}`);
    expect(drive).toMatchObject({ ...morning, power_max: 40, power_min: -20, inside_temp_avg: inside });
    expect(drive.drive_details).toMatchObject([
      { date: at('07:00'), ...HOME, power: 40, usable_battery_level: 44, elevation: null },
      {
        ...{ speed: topSpeed, odometer: miles(1005) },
        climate_info: { fan_status: 3, driver_temp_setting: mile === 1 ? 70.7 : 21.5, is_climate_on: null },
        battery_info: { rated_battery_range: miles(126), est_battery_range: null, battery_heater_on: true },
      },
      { ...OFFICE, speed: 0 },
    ]);
  });

  it('gives its finished charge, with at least one phase', async () => {
    const { charges } = await ofNova(shapes.Charges, '/charges');
    expect(charges).toMatchObject([
      {
        ...{ end_date: at('12:00'), address: 'Büro 100%', duration_min: 180, duration_str: '03:00' },
        ...{ charge_energy_added: 30, charge_energy_used: 33.6, cost: 9.5, odometer: miles(1010), ...OFFICE },
        battery_details: { start_battery_level: 40, end_battery_level: 80 },
        range_rated: { start_range: miles(120), end_range: miles(240) },
      },
    ]);
    const { charge } = await ofNova(shapes.Charge, `/charges/${charges[0].charge_id}`);
    const charger_details = { charger_phases: 1, charger_power: 11, charger_actual_current: 16 };
    expect(charge).toMatchObject(charges[0]);
    expect(charge.charge_details).toMatchObject([
      { charge_energy_added: 0, charger_details, conn_charge_cable: 'IEC', outside_temp: outside },
      { charge_energy_added: 15, battery_level: 60, battery_info: { rated_battery_range: miles(180) } },
      { charge_energy_added: 30, charger_details: { charger_phases: 1 } },
    ]);
  });

  it('gives the open charge only as the current one', async () => {
    const { charge } = await ofNova(shapes.CurrentCharge, '/charges/current');
    expect(charge).toMatchObject({
      ...{ start_date: at('20:00'), is_charging: true, address: 'Home', charge_energy_added: 1.5, cost: 0 },
      battery_details: { start_battery_level: 76, current_battery_level: 78 },
      rated_range: { start_range: miles(228), current_range: miles(234), added_range: miles(6) },
      charge_details: [{ charge_energy_added: 1.5 }, { charge_energy_added: 0 }],
    });
    expect((await get(`/cars/${nova}/charges/${charge.charge_id}`, user)).body).toEqual(NO_ROWS);
  });

  it("gives the battery's health, the installed updates and the settings", async () => {
    expect((await ofNova(shapes.BatteryHealth, '/battery-health')).battery_health).toEqual({
      ...{ max_capacity: 80, current_capacity: 75, battery_health_percentage: 93.75 },
      ...{ max_range: miles(320), current_range: miles(300), rated_efficiency: 15.534 },
    });
    expect((await ofNova(shapes.Updates, '/updates')).updates).toMatchObject([
      { version: '2026.8.3', end_date: at('14:00') },
      { version: '2026.2.1' },
    ]);
    const { settings } = await read(shapes.Settings, '/globalsettings', user);
    expect(settings.teslamate_units).toEqual(units);
  });

  it('filters by distance in that unit, and by the time on that clock', async () => {
    const count = async (query: string) =>
      (await ofNova(shapes.Drives, `/drives?${query}`)).drives?.length ?? 0;
    expect(await count(`minDistance=${9.9 * mile}&maxDistance=${10.1 * mile}`)).toBe(2);
    expect(await count(`minDistance=${10.1 * mile}`)).toBe(0);
    expect(await count(`maxDistance=${9.9 * mile}`)).toBe(0);
    expect(await count(`startDate=2026-03-02 ${times['07:00'].slice(0, 8)}`)).toBe(2);
    expect(await count(`startDate=2026-03-02T${times['07:00'].slice(0, 7)}1`)).toBe(1);
  });

  it('shows nothing of the other car', async () => {
    const [drive] = (await read(shapes.Drives, `/cars/${simulated}/drives`, 'alice')).drives;
    const [charge] = (await read(shapes.Charges, `/cars/${simulated}/charges`, 'alice')).charges;
    const records = [`drives/${drive.drive_id}`, `charges/${charge.charge_id}`];
    for (const car of [simulated, 999, 'x', 2 ** 40]) {
      expect(await read(shapes.Cars, `/cars/${car}`, user)).toEqual({ cars: null });
      expect((await get(`/cars/${car}/status`, user)).body).toEqual({ error: 'no info on this car ID' });
      for (const path of ['drives', 'charges', 'charges/current', 'updates', 'battery-health', ...records])
        expect(await get(`/cars/${car}/${path}`, user)).toMatchObject({ status: 200, body: NO_ROWS });
    }
    for (const path of records)
      for (const who of [user, 'alice'])
        expect((await get(`/cars/${nova}/${path}`, who)).body).toEqual(NO_ROWS);
  });
});

describe('lists', () => {
  it.each([
    ['drives?show=1', ['Home']],
    ['drives?show=1&page=2', ['Büro 100%']],
    ['drives?show=1&page=3', undefined],
    ['drives?show=50000&page=50000', undefined],
    ['drives?page=&show=&startDate=&minDistance=-1&maxDistance=0', ['Home', 'Büro 100%']],
    ['drives?endDate=2026-03-02T07:20:00Z', ['Büro 100%']],
    ['drives?endDate=2026-03-02T08:19:59%2B01:00', undefined],
    ['drives?location=ÜRO 1', ['Home', 'Büro 100%']],
    ['drives?location=H%25e', undefined],
    ['charges?location=0%25', ['Büro 100%']],
    ['charges?location=home', undefined],
  ])('%s', async (path, places) => {
    const data = await read(
      path.startsWith('drives') ? shapes.Drives : shapes.Charges,
      `/cars/${nova}/${path}`,
    );
    expect((data.drives ?? data.charges)?.map((one) => one.end_address ?? one.address)).toEqual(places);
  });

  it.each([
    ['startDate=2026-03-02', /^Invalid date format\.$/],
    ['endDate=2026-02-30 10:00:00', /^Invalid date format\.$/],
    ['show=all', /^show: /],
  ])('answer %s with an error in a 200', async (query, error) => {
    const { status, body } = await get(`/cars/${nova}/drives?${query}`);
    expect([status, body]).toEqual([200, { error: expect.stringMatching(error) }]);
  });

  it('are uncut, and count as one request', async () => {
    const car = await newCar('dave');
    await app.services.db.query(
      `insert into drives (vehicle_id, digest, started_at, ended_at, duration_s)
       select $1, '', at, at + interval '1 minute', 60
       from generate_series(1, 2500) n, lateral (select timestamptz '2025-01-01Z' + n * interval '1 hour') t (at)`,
      [car],
    );
    const spend = vi.spyOn(Budget.prototype, 'spend');
    onTestFinished(() => spend.mockRestore());
    const { drives } = await read(shapes.Drives, `/cars/${car}/drives?page=1&show=50000`, 'dave');
    expect(spend).toHaveBeenCalledOnce();
    expect(new Set(drives.map(({ drive_id }) => drive_id)).size).toBe(2500);
    const second = await read(shapes.Drives, `/cars/${car}/drives?page=2&show=1200`, 'dave');
    expect(second.drives).toEqual(drives.slice(1200, 2400));
  });

  it('leave out what was hidden', async () => {
    const car = await newCar('erin', drive('07', 100, 50));
    const [{ drive_id }] = (await read(shapes.Drives, `/cars/${car}/drives`, 'erin')).drives;
    await ok(app.as('erin').delete(`/data-repair/drive/${drive_id}?reason=Towed`));
    await app.services.worker.drain();
    expect((await read(shapes.Drives, `/cars/${car}/drives`, 'erin')).drives).toBeNull();
    expect((await get(`/cars/${car}/drives/${drive_id}`, 'erin')).body).toEqual(NO_ROWS);
  });
});

it('answers in full for a car that was never heard from', async () => {
  const car = await newCar('frank');
  const of = (shape: z.ZodType, path: string) => read(shape, `/cars/${car}${path}`, 'frank');
  await ok(app.as('frank').put('/settings', { units: 'imperial' }));
  expect((await of(shapes.Status, '/status')).status).toMatchObject({
    ...{ state: 'offline', state_since: '0001-01-01T00:00:00Z', odometer: 0 },
    climate_details: { inside_temp: 0 },
  });
  expect((await of(shapes.Cars, '')).cars[0].car_details.efficiency).toBeNull();
  expect(new Set(Object.values((await of(shapes.BatteryHealth, '/battery-health')).battery_health))).toEqual(
    new Set([0]),
  );
  expect(await of(shapes.Updates, '/updates')).toMatchObject({ car: { car_id: 0 }, updates: null });
  expect((await get(`/cars/${car}/charges/current`, 'frank')).body).toEqual({
    error: 'No current charge found.',
  });
});

it('keeps its shapes for a drive and a charge that lack nearly every reading', async () => {
  const car = await newCar('grace', [
    ['07:00', { Gear: 'ShiftStateD', VehicleSpeed: 20.3 }],
    ['07:05', { Location: HOME, VehicleSpeed: 31.7, BatteryLevel: 50.5, GpsHeading: 10.5 }],
    ['07:10', { Location: OFFICE, BatteryLevel: '<invalid>' }],
    ['07:20', { Gear: 'ShiftStateP', VehicleSpeed: 0 }],
    ['09:00', { DetailedChargeState: 'Charging', ACChargingPower: 7.4 }],
    ['10:00', { DetailedChargeState: 'Complete', DCChargingEnergyIn: 5 }],
    ['20:00', { DetailedChargeState: 'Charging', ACChargingPower: 7.3, Gear: 'ShiftStateSNA' }],
    ['20:30', { ACChargingPower: 7.4, DCChargingEnergyIn: 3 }],
  ]);
  const of = (shape: z.ZodType, path: string) => read(shape, `/cars/${car}${path}`, 'grace');
  const [{ drive_id }] = (await of(shapes.Drives, '/drives')).drives;
  const [{ charge_id }] = (await of(shapes.Charges, '/charges')).charges;
  expect((await of(shapes.Drive, `/drives/${drive_id}`)).drive.odometer_details.odometer_end).toBe(0);
  expect((await of(shapes.Charge, `/charges/${charge_id}`)).charge.odometer).toBe(0);
  expect((await of(shapes.CurrentCharge, '/charges/current')).charge.is_charging).toBe(true);
  expect((await of(shapes.Status, '/status')).status.driving_details.shift_state).toBe('');
});

it("gives a poll's scheduled start unshifted", async () => {
  const start = Date.parse('2026-03-02T23:00Z') / 1000;
  const car = await newCar('heidi', [
    ['20:00', { ScheduledChargingStartTime: start, PolledChargingStartTime: start }],
  ]);
  const { status } = await read(shapes.Status, `/cars/${car}/status`, 'heidi');
  expect(status.charging_details.scheduled_charging_start_time).toBe('2026-03-02T23:00:00Z');
});

it('gives a DC charge no phases, and takes an old one for over', async () => {
  const path = `/cars/${simulated}/charges`;
  const [{ charge_id }] = (await read(shapes.Charges, path, 'alice')).charges;
  expect((await read(shapes.Charge, `${path}/${charge_id}`, 'alice')).charge.charge_details[0]).toMatchObject(
    {
      charger_details: { charger_phases: 0, charger_power: 90 },
      fast_charger_info: {
        fast_charger_present: true,
        fast_charger_brand: 'Tesla',
        fast_charger_type: 'Supercharger',
      },
    },
  );
  expect((await get(`${path}/current`, 'alice')).body).toEqual({ error: 'No active charging in progress.' });
});

describe('the server', () => {
  it('greets, and names its version', async () => {
    const ping = await request('/api/ping', bearer('bob'));
    expect([ping.body, ping.headers.get('api-version')]).toEqual([{ message: 'pong' }, '1.25.0']);
    for (const path of ['', '/', '/api/', '/api/v1/'])
      expect(shapes.Greeting.parse((await request(path, bearer('bob'))).body).path).toMatch(/^\/teslamate/);
    for (const path of ['/api/healthz', '/api/readyz'])
      expect((await request(path)).body).toEqual({ status: 'OK' });
  });

  it('has their 404, also for a browser', async () => {
    const { status, body, headers } = await request('/api/v1/capabilities', {
      ...bearer('bob'),
      accept: 'text/html',
    });
    expect([status, body]).toEqual([404, { code: 'PAGE_NOT_FOUND', message: 'Page not found' }]);
    expect(headers.get('api-version')).toBe('1.25.0');
  });

  it.each(['/cars', '/cars/1/drives?show=5', '/cars/1/charges/2', '/globalsettings'])(
    'has moved %s',
    async (path) => {
      const { status, headers } = await request(path, bearer('bob'));
      expect([status, headers.get('location')]).toEqual([301, `/teslamate/api/v1${path}`]);
    },
  );

  it.each([
    ['gzip', 'gzip'],
    ['identity', null],
  ])('answers a request for %s', async (asked, encoding) => {
    const { headers, body } = await request('/api/v1/cars', { ...bearer('bob'), 'accept-encoding': asked });
    expect([headers.get('content-encoding'), body.data.cars.length]).toEqual([encoding, 1]);
  });

  it('is switched by an admin, at once', async () => {
    const turn = (enabled: boolean, user = 'alice') =>
      app.as(user).put('/integrations/teslamate-api', { enabled });
    onTestFinished(async () => void (await turn(true)));
    expect((await turn(false, 'bob')).status).toBe(403);
    expect(await ok(turn(false))).toEqual({
      enabled: false,
      from_environment: false,
      url: '/teslamate',
      needs_sign_in: false,
    });
    for (const path of ['', '/api/ping', '/api/healthz', '/api/v1/cars', '/cars', '/other'])
      for (const headers of [bearer('bob'), { accept: 'text/html' }])
        expect(await request(path, headers)).toMatchObject({
          status: 404,
          body: { error: expect.stringContaining('turned off') },
        });
  });
});

describe('a key', () => {
  it("may be Basic's password or a token in the address, which no log holds", async () => {
    const token = `/api/v1/cars?token=${keys.bob}`;
    for (const reply of [
      request('/api/v1/cars', basic(keys.bob)),
      request(token),
      request(token, basic('of a proxy')),
    ])
      expect((await reply).body.data.cars).toMatchObject([{ car_id: nova }]);
    await request(`/api/v1/cars/%zz?token=${keys.bob}`);
    await request(`/api/v1/cars/${simulated}/command?token=${keys.bob}`);
    const audit = JSON.stringify(await ok(app.as('alice').get('/system/audit')));
    expect(app.logLines.join() + audit).not.toContain(keys.bob);
    expect((await app.with(basic(keys.bob)).get('/vehicles')).status).toBe(401);
  });

  it('is needed, and a wrong one is counted and audited', async () => {
    const spend = vi.spyOn(Budget.prototype, 'spend');
    onTestFinished(() => spend.mockRestore());
    for (const path of ['/api/ping', '/api/v1/cars', `/api/v1/cars/${nova}/status`])
      for (const headers of [{}, basic('vt_wrong'), { authorization: 'Bearer vt_wrong' }]) {
        const { status, body } = await request(path, headers);
        expect([status, shapes.Failure.safeParse(body).success]).toEqual([401, true]);
      }
    expect(spend).toHaveBeenCalledTimes(9);
    expect(await ok(app.as('alice').get('/system/audit'))).toContainEqual(
      expect.objectContaining({ action: 'teslamateApi', error_code: 'API_KEY_INVALID', count: 6 }),
    );
  });

  it('keeps to its cars and its scopes', async () => {
    keys.narrow = await newKey('alice', { vehicle_ids: [nova], scopes: ['read', 'command'] });
    keys.reading = await newKey('alice');
    keys.blind = await newKey('alice', { scopes: ['command'] });
    expect((await read(shapes.Cars, '/cars', 'narrow')).cars).toMatchObject([{ car_id: nova }]);
    expect((await get(`/cars/${simulated}/drives`, 'narrow')).body).toEqual(NO_ROWS);
    expect((await get('/cars', 'blind')).status).toBe(403);
    const refused = { narrow: simulated, reading: simulated, bob: nova };
    for (const [user, car] of Object.entries(refused))
      for (const route of [
        'GET command',
        'POST command/honk_horn',
        'POST command/x',
        'POST wake_up',
        'PUT logging/resume',
      ]) {
        const [method, path] = route.split(' ');
        const { status, body } = await request(`/api/v1/cars/${car}/${path}`, bearer(user), { method });
        expect([status, shapes.Failure.safeParse(body).success], `${user}: ${route}`).toEqual([403, true]);
      }
  });
});

describe('commands', () => {
  const send = (path: string, body?: string, method = 'POST') =>
    request(`/api/v1/cars/${simulated}/${path}`, bearer('alice'), { method, body });

  it("are listed under Tesla's names", async () => {
    for (const path of ['command', 'commands', 'logging']) {
      const { enabled_commands } = shapes.Commands.parse((await send(path, undefined, 'GET')).body);
      expect(enabled_commands).toEqual(expect.arrayContaining(['/wake_up', '/command/door_lock']));
    }
  });

  it('reach the car, the history and the audit log', async () => {
    expect(await send('wake_up')).toMatchObject({ status: 200, body: { response: { state: 'online' } } });
    const { status, body } = await send('command/set_charge_limit', '{"percent": 63}');
    expect([status, body]).toEqual([200, { response: { result: true, reason: '' } }]);
    await send('command/door_unlock');
    expect(['ChargeLimitSoc', 'Locked'].map((field) => linked.cars[0]?.reading(field))).toEqual([63, false]);
    const [sent] = await ok(app.as('alice').get(`/vehicles/${simulated}/commands`));
    expect(sent).toMatchObject({ command: 'unlock', status: 'succeeded' });
    const [entry] = await ok(app.as('alice').get('/system/audit'));
    expect(entry).toMatchObject({ action: 'commands.send', actor: 'alice', details: { command: 'unlock' } });
  });

  it("give a car's refusal as Tesla does, and name what else is wrong", async () => {
    const failure = (status: number, text: string) => ({
      status,
      body: { error: expect.stringContaining(text) },
    });
    expect(await send('command/charge_start')).toMatchObject({
      status: 200,
      body: { response: { result: false } },
    });
    expect(await send('command/set_charge_limit', '{"percent": 5}')).toMatchObject(failure(400, 'percent'));
    expect(await send('command/set_charge_limit', '{')).toMatchObject(failure(400, 'not JSON'));
    expect(await send('command/guest_mode')).toMatchObject(failure(400, 'guest_mode'));
    expect(await send('command/fly')).toMatchObject(failure(401, 'unauthorized'));
    expect(await send('logging/suspend', undefined, 'PUT')).toMatchObject(failure(401, 'unauthorized'));
    expect((await send('logging/resume', undefined, 'PUT')).status).toBe(204);
  });

  it('find a sleeping car with a 408', async () => {
    clock.advance(HOUR);
    expect(await send('command/flash_lights')).toMatchObject({ status: 408, body: { response: null } });
  });

  it.each([
    ['set_climate_keeper_mode', { climate_keeper_mode: 2 }, 'dog_mode'],
    ['window_control', { command: 'close', lat: 0, lon: 0 }, 'close_windows'],
    ['guest_mode', { enable: false }, 'guest_mode_off'],
    ['set_cabin_overheat_protection', { on: true, fan_only: true }, 'cop_fan_only'],
    ['set_sentry_mode', { on: false }, 'set_sentry_mode'],
    ['actuate_trunk', { which_trunk: 'rear' }, 'actuate_trunk'],
    ['charge_port_door_open', {}, 'open_charge_port'],
    ['unlock', {}, undefined],
  ])('take %s with %j for %s', (name, body, ours) => {
    expect(commandFor(name, body)).toBe(ours);
  });
});

describe('without a login proxy', () => {
  const FOREIGN = { origin: 'https://elsewhere.example', 'content-type': 'text/plain' };
  const wake = async (headers: object) =>
    (await request(`/api/v1/cars/${simulated}/wake_up`, headers, { method: 'POST' })).status;
  const list = (headers: object) => request('/api/v1/cars', headers);

  it("open mode needs no key, minds no old one, and refuses another site's command", async () => {
    await app.restart({ FORWARD_AUTH_HEADER: '', TESLAMATE_API_ENABLED: 'true' });
    for (const headers of [{}, { authorization: 'Bearer of-teslamate' }, basic('old')])
      expect(shapes.Cars.parse((await list(headers)).body).data.cars).toHaveLength(cars + 1);
    expect([await wake({}), await wake(FOREIGN)]).toEqual([200, 403]);
  });

  it("built-in sign-in takes a key or a cookie, and neither from another site's page", async () => {
    await app.restart({ AUTH_MODE: 'login' });
    const claim = { token: printedToken(app), subject: 'alice', password: PASSWORD };
    const cookie = cookieFrom(await app.post('/auth/first-admin', claim));
    for (const headers of [{}, basic('wrong'), basic('vt_wrong'), { authorization: 'Bearer vt_wrong' }])
      expect([(await list(headers)).status, await wake(headers)]).toEqual([401, 401]);
    for (const user of ['narrow', 'bob'])
      for (const headers of [bearer(user), basic(keys[user])]) {
        expect((await list(headers)).body.data.cars).toMatchObject([{ car_id: nova }]);
        expect(await wake(headers)).toBe(403);
      }
    expect(await wake(basic(keys.reading))).toBe(403);
    // A browser remembers Basic's password, and sends it by itself as it does a cookie.
    for (const headers of [cookie, basic(keys.alice)])
      expect([await wake(headers), await wake({ ...headers, ...FOREIGN })]).toEqual([200, 403]);
    expect(await wake({ ...cookie, 'sec-fetch-site': 'cross-site' })).toBe(403);
  });
});

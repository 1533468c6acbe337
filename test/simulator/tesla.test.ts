import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request as plain } from 'node:http';
import { request as secure } from 'node:https';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import type { RawSignal } from '../../src/domain/signals/index.js';
import { DAY, formatTimestamp, HOUR, MINUTE, SECOND } from '../../src/domain/time.js';
import { SimulatedCar, startTeslaSimulator, type TeslaSimulator } from '../../src/simulator/index.js';
import { serve } from '../../src/simulator/tesla/http.js';
import { TelemetryStream } from '../../src/simulator/tesla/stream.js';
import { ManualClock } from '../support/clock.js';

const [NEW, OLD] = ['5YJ3E1EA7KF000001', '5YJSA1E26HF000002'];
const REDIRECT = 'http://localhost/callback';
const SCOPES =
  'openid offline_access vehicle_device_data vehicle_location vehicle_cmds vehicle_charging_cmds';

let clock: ManualClock;
let sim: TeslaSimulator;
let tokens: { access_token: string; refresh_token: string };

async function call(url: string, headers: Record<string, string> = {}, payload?: string) {
  const options = { method: payload === undefined ? 'GET' : 'POST', headers, ca: sim.certificate.cert };
  const request = (url.startsWith('https') ? secure : plain)(url, options).end(payload);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const raw = await text(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    raw,
    body: raw[0] === '{' ? JSON.parse(raw) : null,
  };
}

const fleet =
  (base: () => string) =>
  (path: string, body?: object, bearer = tokens.access_token) =>
    call(
      `${base()}/api/1/${path}`,
      { authorization: `Bearer ${bearer}`, 'content-type': 'application/json' },
      body && JSON.stringify(body),
    );
const api = fleet(() => sim.apiUrls.na);
const proxy = fleet(() => sim.env.VEHICLE_COMMAND_PROXY_URL);

function authorize(changes = {}) {
  const query = {
    response_type: 'code',
    client_id: sim.env.VENDOR_CLIENT_ID,
    redirect_uri: REDIRECT,
    scope: SCOPES,
    state: 's',
    ...changes,
  };
  return call(`${sim.env.VENDOR_AUTH_URL}/oauth2/v3/authorize?${new URLSearchParams(query)}`);
}

function token(fields: Record<string, string>, type = 'application/x-www-form-urlencoded') {
  const form = {
    client_id: sim.env.VENDOR_CLIENT_ID,
    client_secret: sim.env.VENDOR_CLIENT_SECRET,
    audience: sim.apiUrls.na,
    ...fields,
  };
  const payload = type.includes('json') ? JSON.stringify(form) : String(new URLSearchParams(form));
  return call(`${sim.env.VENDOR_PARTNER_AUTH_URL}/oauth2/v3/token`, { 'content-type': type }, payload);
}

async function login(changes = {}) {
  const code = new URL((await authorize()).headers.location ?? '').searchParams.get('code') ?? '';
  return token({ grant_type: 'authorization_code', code, redirect_uri: REDIRECT, ...changes });
}

const refresh = (refresh_token: string) => token({ grant_type: 'refresh_token', refresh_token });

async function wake(vin: string) {
  await api(`vehicles/${vin}/wake_up`, {});
  clock.advance(MINUTE);
}

beforeEach(async () => {
  clock = new ManualClock('2026-03-02T12:00:00Z');
  const parked = { seed: 1, now: clock.now(), routine: 'idle' } as const;
  const cars = [
    new SimulatedCar({ ...parked, vin: NEW, name: 'New', signingRequired: true }),
    new SimulatedCar({ ...parked, vin: OLD, name: 'Old', signingRequired: false, firmware: '2023.44.30' }),
  ];
  sim = await startTeslaSimulator({ clock, cars, pageSize: 1 });
  tokens = (await login()).body;
});
afterEach(() => sim.close());

describe('the auth host', () => {
  test('needs state, a form body, the audience, the secret and the same redirect', async () => {
    expect((await authorize({ state: '' })).status).toBe(400);
    expect((await token({ grant_type: 'client_credentials' }, 'application/json')).status).toBe(400);
    expect((await login({ audience: '' })).body.error_description).toContain('audience');
    expect((await login({ client_secret: 'wrong' })).body.error).toBe('unauthorized_client');
    expect((await login({ redirect_uri: `${REDIRECT}/` })).body.error).toBe('invalid_redirect_url');
    expect((await login({ code: 'unknown' })).body.error).toBe('invalid_auth_code');
  });

  test('a refresh voids the access token, and only the refresh token used last works again, for a day', async () => {
    const second = (await refresh(tokens.refresh_token)).body;
    expect((await api('vehicles')).status).toBe(401);
    await refresh(second.refresh_token);
    expect(await refresh(tokens.refresh_token)).toMatchObject({
      status: 401,
      body: { error: 'login_required' },
    });
    expect((await refresh(second.refresh_token)).status).toBe(200);
    clock.advance(DAY);
    expect((await refresh(second.refresh_token)).status).toBe(401);
  });

  test('a token holds only the agreed scopes, and lasts eight hours', async () => {
    sim.registerPartner();
    sim.grantScopes(['openid']);
    tokens = (await login()).body;
    const claims = JSON.parse(Buffer.from(tokens.access_token.split('.')[1] ?? '', 'base64url').toString());
    expect(claims.scp).toEqual(['openid']);
    expect(tokens.refresh_token).toBeUndefined();
    expect((await api('vehicles')).status).toBe(403);
    clock.advance(8 * HOUR);
    expect((await api('vehicles')).body.error).toBe('token expired (401)');
  });
});

test('users get 412 until a registration has fetched the public key', async () => {
  expect((await api('users/region')).status).toBe(412);
  const partner = (await token({ grant_type: 'client_credentials' })).body.access_token;
  const domain = 'cars.example.com';
  expect((await api('partner_accounts', { domain })).status).toBe(403);
  expect((await api('partner_accounts', { domain }, partner)).body.error).toContain('no such host');

  const { publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const site = await serve(async ({ url }) => ({
    status: url.pathname === '/.well-known/appspecific/com.tesla.3p.public-key.pem' ? 200 : 404,
    body: publicKey.export({ type: 'spki', format: 'pem' }),
  }));
  sim.resolveDomain(domain, site.url);
  const { body } = await api('partner_accounts', { domain }, partner).finally(site.close);
  const { x = '', y = '' } = publicKey.export({ format: 'jwk' });
  expect(body.response.public_key).toBe(
    `04${[x, y].map((half) => Buffer.from(half, 'base64url').toString('hex')).join('')}`,
  );
  expect((await api('users/region')).body.response.region).toBe('na');
});

describe('once registered', () => {
  beforeEach(() => sim.registerPartner());

  test('lists come in pages, with ids that a double cannot hold', async () => {
    const first = await api('vehicles');
    expect(first.raw).toContain('"id":64893261405432383,');
    expect(first.body.pagination).toMatchObject({ next: 2, count: 2, pages: 2 });
    expect((await api('vehicles?page=2')).body).toMatchObject({
      response: [{ vin: OLD }],
      pagination: { next: null },
    });
  });

  test('the wrong region is 421', async () => {
    const { status, body } = await fleet(() => sim.apiUrls.eu)('vehicles');
    expect(status).toBe(421);
    expect(body.error).toContain(`user out of region, use base URL: ${sim.apiUrls.na}, see`);
  });

  test('a sleeping car is a billed 408, and an unbilled 500 through the proxy', async () => {
    clock.advance(HOUR);
    expect((await api(`vehicles/${NEW}/vehicle_data`)).status).toBe(408);
    expect(await proxy(`vehicles/${NEW}/command/honk_horn`, {})).toMatchObject({
      status: 500,
      raw: expect.stringContaining('asleep'),
    });
    expect(sim.bill()).toEqual({ data: 1, command: 0, wake: 0, signals: 0, usd: 0.002 });
    await wake(NEW);
    const { body } = await api(`vehicles/${NEW}/vehicle_data?endpoints=charge_state%3Bdrive_state`);
    expect(body.response.charge_state).toBeDefined();
    expect(body.response.drive_state.latitude).toBeUndefined();
  });

  test('a fourth wake in a minute is 429, for that car alone', async () => {
    for (let count = 0; count < 3; count++) await api(`vehicles/${NEW}/wake_up`, {});
    clock.advance(20 * SECOND);
    expect(await api(`vehicles/${NEW}/wake_up`, {})).toMatchObject({
      status: 429,
      headers: { 'retry-after': '40' },
    });
    expect((await api(`vehicles/${OLD}/wake_up`, {})).status).toBe(200);
    expect(sim.bill().wake).toBe(5);
  });

  test('a car that needs signing obeys only the proxy, once paired', async () => {
    await wake(NEW);
    await wake(OLD);
    expect((await api(`vehicles/${OLD}/command/honk_horn`, {})).body.response.result).toBe(true);
    expect((await api(`vehicles/${NEW}/command/honk_horn`, {})).status).toBe(403);
    expect((await proxy(`vehicles/${NEW}/command/honk_horn`, {})).body.error).toContain('not been paired');
    sim.pair(NEW);
    expect((await proxy(`vehicles/${NEW}/command/honk_horn`, {})).body.response.result).toBe(true);
    expect(await proxy(`vehicles/${NEW}/command/charge_stop`, {})).toMatchObject({
      status: 200,
      body: {
        response: { result: false, reason: expect.stringMatching(/^car could not execute command: \w/) },
      },
    });
  });

  test('the proxy is strict about names, types and ranges', async () => {
    const send = (name: string, params = {}) => proxy(`vehicles/${NEW}/command/${name}`, params);
    const reason = async (name: string, params: object) => (await send(name, params)).body.response.reason;
    expect(await reason('remote_seat_heater_request', { heater: 0, level: 1 })).toBe(
      'missing seat_position param',
    );
    expect(await reason('set_charge_limit', { percent: '80' })).toBe('invalid percent param');
    expect(await reason('adjust_volume', { volume: 11 })).toBe('invalid volume param');
    expect(await send('sun_roof_control')).toMatchObject({ status: 400, body: { error: 'invalid_command' } });
    expect((await proxy('vehicles/123/command/honk_horn', {})).status).toBe(404);
    expect((await proxy(`vehicles/${NEW}/command/honk_horn`, {}, 'opaque')).status).toBe(403);
    expect(sim.bill().command).toBe(0);
  });

  test('a telemetry config goes through the proxy, skips unfit cars, and streams only its fields', async () => {
    const config = {
      hostname: 't.example.com',
      port: 4443,
      ca: sim.certificate.cert,
      fields: { Soc: { interval_seconds: 60 } },
    };
    const configure = (via = proxy, changes = {}) =>
      via('vehicles/fleet_telemetry_config', { vins: [NEW, OLD], config: { ...config, ...changes } });
    const streamed: RawSignal[] = [];
    sim.streamTo(async (signals) => streamed.push(...signals));
    expect((await configure(api)).status).toBe(400);
    expect((await configure(proxy, { port: '4443' })).status).toBe(400);
    sim.pair(OLD);
    expect((await configure()).body.response).toMatchObject({
      updated_vehicles: 0,
      skipped_vehicles: { missing_key: [NEW], unsupported_firmware: [OLD] },
    });
    sim.pair(NEW);
    await configure();
    await wake(NEW);
    await sim.advance();
    expect(new Set(streamed.map(({ field }) => field))).toEqual(new Set(['Connectivity', 'Soc']));
    expect(sim.bill().signals).toBe(streamed.filter(({ field }) => field === 'Soc').length);
    sim.dropTelemetryConfigs();
    expect((await api(`vehicles/${NEW}/fleet_telemetry_config`)).body.response.config).toBeNull();
  });

  test('charging history has no wrapper, and is filtered by time', async () => {
    const charge = {
      vin: NEW,
      site: 'Harbour',
      to: clock.now(),
      energyKwh: 40,
      totalDue: 18,
      currency: 'USD',
    };
    sim.addBilledCharge({ ...charge, from: clock.now() - DAY });
    sim.addBilledCharge({ ...charge, from: clock.now() - HOUR });
    const { body } = await api('dx/charging/history?startTime=2026-03-02T00:00:00Z');
    expect(body).toMatchObject({ data: [{ sessionId: 2, fees: [{ totalDue: 18 }] }] });
  });

  test('a planted fault hits one matching request', async () => {
    sim.failNext(/region$/, { status: 503, body: '<html>' });
    expect((await api('vehicles')).status).toBe(200);
    expect(await api('users/region')).toMatchObject({ status: 503, raw: '<html>' });
    expect((await api('users/region')).status).toBe(200);
  });
});

test('the stream holds a change until its interval is over, ignores small ones, and repeats when asked', () => {
  const soc = (second: number, value: number) => ({
    vin: NEW,
    field: 'Soc',
    value,
    ts: formatTimestamp(second * SECOND),
  });
  const stream = new TelemetryStream(NEW, true);
  const fields = { Soc: { interval_seconds: 10, minimum_delta: 1, resend_interval_seconds: 100 } };
  stream.configure({ hostname: 't.example.com', port: 4443, ca: '', fields }, 0);
  const sent = stream.pass([soc(0, 50), soc(2, 52), soc(4, 53), soc(30, 53.5)], 250 * SECOND);
  expect(sent.filter(({ field }) => field === 'Soc')).toEqual([
    soc(0, 50),
    soc(10, 53),
    soc(110, 53.5),
    soc(210, 53.5),
  ]);
});

import { InMemorySpanExporter } from '@opentelemetry/sdk-trace-base';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { HOUR, MILLISECOND, MINUTE, SECOND } from '../../../../src/domain/time.js';
import { SimulatedCar } from '../../../../src/simulator/car/index.js';
import { ManualClock } from '../../../support/clock.js';
import { startLinkedApp } from '../../../support/tesla.js';
import { CURRENT, type Expected, LEGACY_SCHEDULES, PASSWORD, PIN } from './expected.js';

const NEW = '5YJ3E1EA7PF000001';
const OLD = '5YJSA1E26HF000002';
const clock = new ManualClock('2026-03-02T12:00:00Z');
const spans = new InMemorySpanExporter();
const car = (vin: string, firmware: string, signingRequired: boolean) =>
  new SimulatedCar({
    vin,
    name: 'Car',
    seed: 1,
    now: clock.now(),
    routine: 'idle',
    firmware,
    signingRequired,
  });
const cars = [car(NEW, '2024.26.1', true), car(OLD, '2024.8.9', false)];

let linked: Awaited<ReturnType<typeof startLinkedApp>>;
const replies: unknown[] = [];

async function send(body: object, { vin = NEW, headers = {} } = {}) {
  const reply = await linked.app.with(headers).post(`/vehicles/${vin}/command`, body);
  replies.push(reply.body);
  return reply;
}

/** The reply, and the commands and wakes that reached Tesla meanwhile. */
async function observe(...args: Parameters<typeof send>) {
  const before = linked.sim.requests.length;
  const reply = await send(...args);
  return {
    ...reply,
    sent: linked.sim.requests.slice(before).filter(({ path }) => /\/command\/|wake_up/.test(path)),
  };
}

function answerNext(response: object) {
  linked.sim.failNext(/\/command\//, { status: 200, body: { response } });
}

function wakeAll() {
  for (const one of cars) {
    one.advanceTo(clock.now());
    one.wake();
  }
  clock.advance(61 * SECOND);
}

beforeAll(async () => {
  const env = { RATE_LIMIT_PER_MIN: '0', RATE_LIMIT_COMMANDS_PER_MIN: '0' };
  linked = await startLinkedApp({ cars, clock, env, spanExporter: spans });
  wakeAll();
});
afterAll(() => linked?.stop());

describe('the catalogue', () => {
  async function check({ name, upstream, params, body, via }: Expected, vin: string) {
    // Tesla allows a car 30 commands a minute.
    clock.advance(3 * SECOND);
    const { sent } = await observe({ command: name, params }, { vin });
    expect(sent).toHaveLength(1);
    const tail = upstream === 'wake_up' ? upstream : `command/${upstream}`;
    expect(sent[0]).toMatchObject({ via, method: 'POST', path: `/api/1/vehicles/${vin}/${tail}` });
    const now = body.timestamp_ms ? { timestamp_ms: String(clock.now() / MILLISECOND) } : {};
    expect(sent[0]?.body || {}).toEqual({ ...body, ...now });
    // A car that needs signing may turn down what the proxy cannot sign.
    expect(via === 'proxy' ? [200] : [200, 403]).toContain(sent[0]?.status);
  }

  it.each(CURRENT)('sends $name', (expected) => check(expected, NEW));
  it.each(LEGACY_SCHEDULES)('sends $name to an older car, past the proxy', (expected) =>
    check({ ...expected, via: 'api' }, OLD),
  );

  it('lists exactly those names, with schemas', async () => {
    const { body } = await linked.app.get('/commands');
    const listed = body as { name: string; destructive: boolean }[];
    const names = (list: { name: string }[]) => list.map(({ name }) => name).sort();
    expect(names(listed)).toEqual(names([...CURRENT, ...LEGACY_SCHEDULES]));
    expect(names(listed.filter(({ destructive }) => destructive))).toEqual([
      'clear_pin_to_drive_admin',
      'erase_user_data',
      'parental_controls_clear_pin_admin',
      'reset_pin_to_drive_pin',
      'reset_valet_pin',
      'speed_limit_clear_pin_admin',
    ]);
    expect(listed.find(({ name }) => name === 'set_charge_limit')).toMatchObject({
      group: 'charging',
      params_schema: { required: ['percent'], properties: { percent: { minimum: 50, maximum: 100 } } },
    });
  });

  it('keeps the levels as they are for a car that needs no signature', async () => {
    const { sent } = await observe(
      { command: 'set_cop_temp', params: { cop_activation_temp: 1 } },
      { vin: OLD },
    );
    expect(sent).toMatchObject([{ via: 'api', body: { cop_temp: 1 } }]);
  });

  it.each([
    ['fly', {}, 'fly'],
    ['constructor', {}, 'constructor'],
    ['set_charge_limit', { percent: 49 }, 'params.percent'],
    ['set_charge_limit', { percent: '80' }, 'params.percent'],
    ['sentry_on', { on: false }, 'params.on'],
    ['lock', { doors: 'all' }, 'doors'],
    ['set_temps', {}, 'params.driver_temp'],
    ['seat_heater', { level: 1 }, 'params.heater'],
    ['speed_limit_on', { pin: `${PIN}x` }, 'params.pin'],
    ['set_valet_mode', { on: true }, 'params.password'],
  ])('refuses %s with %j before sending', async (command, params, cause) => {
    const { status, body, sent } = await observe({ command, params });
    expect({ status, sent }).toEqual({ status: 400, sent: [] });
    expect(body.error).toContain(cause);
  });

  it('holds back the schedules that an older release lacks', async () => {
    const { body, sent } = await observe(
      { command: 'remove_charge_schedule', params: { id: 1 } },
      { vin: OLD },
    );
    expect([body.code, sent]).toEqual(['COMMAND_NOT_IN_FIRMWARE', []]);
  });

  it('sends a legacy schedule to a newer release, with a warning', async () => {
    const order = { command: 'set_scheduled_charging', params: { enable: false }, idempotency_key: 'legacy' };
    const { status, body, sent } = await observe(order);
    expect([status, sent.length, body.warning]).toEqual([200, 1, expect.stringContaining('2024.26.1')]);
    expect((await send(order)).body).toEqual(body);
    const { command, params } = order;
    expect((await send({ command, params }, { vin: OLD })).body).not.toHaveProperty('warning');
  });
});

describe('replies', () => {
  beforeAll(() => clock.advance(MINUTE));

  it('takes "already done" as success, by id as by VIN', async () => {
    const response = { result: false, reason: 'car could not execute command: already_set' };
    answerNext(response);
    const { status, body } = await send(
      { command: 'lock' },
      { vin: String(await linked.app.vehicleId(NEW)) },
    );
    expect([status, body]).toEqual([200, { message: expect.any(String), result: response, response }]);
  });

  it('makes an error of a refusal, and records it', async () => {
    answerNext({ result: false, reason: 'car could not execute command: disconnected' });
    const { status, body } = await send({ command: 'charge_start' });
    expect([status, body.code, body.details.reason]).toEqual([409, 'COMMAND_REFUSED', 'disconnected']);
    expect(
      (await linked.app.get(`/vehicles/${await linked.app.vehicleId(NEW)}/commands?limit=1`)).body,
    ).toMatchObject([
      { command: 'charge_start', status: 'refused', error_code: 'COMMAND_REFUSED', source: 'api' },
    ]);
  });

  it('tries once more when the car could not wake its buses', async () => {
    answerNext({ result: false, reason: 'could_not_wake_buses' });
    const { status, sent } = await observe({ command: 'flash' });
    expect([status, sent.length]).toEqual([200, 2]);
  });

  it('takes typed parameters over GraphQL', async () => {
    const query = `mutation { commandAdjustVolume(vin: "${NEW}", volume: 4) { outcome { result } } }`;
    expect(await linked.app.graphql(query)).toEqual({
      data: { commandAdjustVolume: { outcome: { result: true } } },
    });
    const [sent] = (await linked.app.get('/commands/history?command=adjust_volume&limit=1')).body;
    expect(sent.params).toEqual({ volume: 4 });
  });

  it('answers over GraphQL', async () => {
    const id = await linked.app.vehicleId(NEW);
    const query = `mutation { commandsSend(vehicleId: ${id}, command: "adjust_volume", params: {volume: 3}) { result } }`;
    expect(await linked.app.graphql(query)).toMatchObject({
      data: { commandsSend: { result: { result: true } } },
    });
  });
});

describe('idempotency keys', () => {
  const keyed = (key: string) => ({ headers: { 'idempotency-key': key } });

  it('sends once for racing retries, and replays for the field as for the header', async () => {
    const before = linked.sim.requests.length;
    const raced = await Promise.all([1, 2, 3, 4].map(() => send({ command: 'honk' }, keyed('race'))));
    const replay = await send({ command: 'honk', idempotency_key: 'race' });
    expect(replay.status).toBe(200);
    for (const { body } of raced) if (body.code !== 'COMMAND_IN_PROGRESS') expect(body).toEqual(replay.body);
    expect(linked.sim.requests.slice(before).filter(({ path }) => path.endsWith('honk_horn'))).toHaveLength(
      1,
    );
  });

  it('refuses the key for other parameters or another car', async () => {
    const limit = (percent: number) => ({ command: 'set_charge_limit', params: { percent } });
    await send(limit(61), keyed('limit'));
    for (const again of [
      await observe(limit(62), keyed('limit')),
      await observe(limit(61), { ...keyed('limit'), vin: OLD }),
    ]) {
      expect([again.status, again.body.code, again.sent]).toEqual([422, 'IDEMPOTENCY_KEY_REUSED', []]);
    }
  });

  it('never repeats a command that may have run', async () => {
    linked.sim.failNext(/\/command\//, { status: 504, body: { error: 'timeout' } });
    const first = await observe({ command: 'trunk_open' }, keyed('trunk'));
    const second = await observe({ command: 'trunk_open' }, keyed('trunk'));
    expect([first.sent.length, second.sent.length, first.body.details.may_have_run]).toEqual([1, 0, true]);
    expect([second.status, second.body]).toEqual([first.status, first.body]);
  });

  it.each([
    { status: 500, body: { error: 'vehicle unavailable: vehicle is offline or asleep' } },
    { status: 408, body: { error: 'timeout' } },
  ])('never repeats a toggle that a car which is online answers with %j', async (answer) => {
    linked.sim.failNext(/\/command\//, { ...answer, afterRunning: true });
    const { body, sent } = await observe({ command: 'actuate_trunk', wake: true });
    expect([body.code, body.details.may_have_run, sent.length]).toEqual(['COMMAND_OUTCOME_UNKNOWN', true, 1]);
  });

  it('lets a retry through when the command did not run', async () => {
    const error = 'vehicle unavailable: vehicle is offline or asleep';
    linked.sim.failNext(/\/command\//, { status: 500, body: { error } });
    expect((await send({ command: 'flash' }, keyed('again'))).body.code).toBe('VEHICLE_ASLEEP');
    expect((await send({ command: 'flash' }, keyed('again'))).status).toBe(200);
  });
});

describe('a sleeping car', () => {
  it('is woken only when asked, and gets the command once after one token refresh', async () => {
    clock.advance(HOUR);
    const asleep = await observe({ command: 'flash' });
    expect([asleep.status, asleep.body.code, asleep.sent.length]).toEqual([409, 'VEHICLE_ASLEEP', 1]);

    expect((await send({ command: 'actuate_trunk' })).body.code).toBe('VEHICLE_ASLEEP');

    linked.sim.expireTokens();
    const before = linked.sim.requests.length;
    const ticking = setInterval(() => clock.advance(SECOND), 10);
    const woken = await observe({ command: 'flash', wake: true }).finally(() => clearInterval(ticking));
    expect(woken.status).toBe(200);
    expect(woken.sent.map(({ path }) => path.split('/').at(-1))).toEqual(['wake_up', 'flash_lights']);
    expect(linked.sim.requests.slice(before).filter(({ via }) => via === 'auth')).toHaveLength(1);
  });
});

describe('secrets', () => {
  it('are in no log, span, audit entry, table or reply, even when Tesla quotes them', async () => {
    const { app } = linked;
    await send({ command: 'valet_on', params: { password: PIN }, idempotency_key: 'valet' });
    await send({ command: 'remote_start_drive', params: { password: PASSWORD } });
    answerNext({ result: false, reason: `wrong pin ${PIN}` });
    expect((await send({ command: 'speed_limit_off', params: { pin: PIN } })).body.error).toContain(
      'wrong pin ****',
    );
    linked.sim.failNext(/\/command\//, { status: 400, body: { error: `invalid pin ${PIN}` } });
    await send({ command: 'speed_limit_on', params: { pin: PIN } });

    await app.services.usage.flush();
    await vi.waitFor(() =>
      expect(spans.getFinishedSpans().map(({ attributes }) => attributes)).toContainEqual(
        expect.objectContaining({ 'tesla.vehicle.vin': NEW, 'tesla.command': 'valet_on' }),
      ),
    );
    const tables = await app.services.db.query<{ name: string }>(
      `select tablename as name from pg_tables where schemaname = current_schema() and tablename ~ 'command|audit|api_'`,
    );
    const places: Record<string, unknown> = {
      replies,
      log: app.logLines,
      spans: spans
        .getFinishedSpans()
        .map(({ name, attributes, events, status }) => [name, attributes, events, status]),
      history: (await app.get('/commands/history?limit=1000')).body,
      apiLog: (await app.get('/api-logs?limit=1000')).body,
    };
    for (const { name } of tables)
      places[`table ${name}`] = await app.services.db.query(`select * from ${name}`);
    expect(JSON.stringify(places.history)).toContain('"password":"****"');
    expect(JSON.stringify(places.apiLog)).toContain('set_valet_mode');
    expect(JSON.stringify(Object.entries(places).find(([place]) => place.includes('audit')))).toContain(
      'valet_on',
    );

    const { token } = await app.services.tesla.links.credential(1);
    expect(token.length).toBeGreaterThan(20);
    for (const [place, content] of Object.entries(places)) {
      const text = JSON.stringify(content);
      // Not as part of a longer number, such as a time or a port.
      expect.soft(text, place).not.toMatch(new RegExp(`(?<![\\w.]|pid\\W{2,4})${PIN}(?!\\d)`));
      expect.soft(text, place).not.toContain(PASSWORD);
      expect.soft(text, place).not.toContain(token);
      expect.soft(text, place).not.toMatch(/eyJ[\w-]{10,}\./);
    }
  });
});

describe('a car that Tesla wrongly lists as needing no signature', () => {
  it('gets its command through the proxy once Tesla demands that', async () => {
    await linked.app.restart();
    wakeAll();
    const vehicle_info = { [NEW]: { vehicle_command_protocol_required: false } };
    linked.sim.failNext('fleet_status', { status: 200, body: { response: { vehicle_info } } });
    const { status, sent } = await observe({ command: 'set_cop_temp', params: { cop_temp: 1 } });
    expect([status, sent]).toMatchObject([
      200,
      [
        { via: 'api', status: 403, body: { cop_temp: 1 } },
        { via: 'proxy', status: 200, body: { cop_temp: 2 } },
      ],
    ]);
  });
});

describe('without a proxy', () => {
  it('sends directly, and says when the car needs signed commands', async () => {
    await linked.app.restart({ VEHICLE_COMMAND_PROXY_URL: '', VEHICLE_COMMAND_PROXY_CA_FILE: '' });
    wakeAll();
    const old = await observe({ command: 'flash' }, { vin: OLD });
    expect([old.status, old.sent[0]?.via]).toEqual([200, 'api']);
    const { body, sent } = await observe({ command: 'flash' });
    expect(body.error).toMatch(/requires signed commands, and there is no private key/);
    expect([body.details.may_have_run, sent]).toEqual([false, []]);
  });
});

import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HEADER, succeeds } from '../api/access/household.js';
import { type RawSignal, type Reply, startApp, type TestApp } from '../support/app.js';
import { Mirror, servedRecords } from '../support/mirror.js';
import { newVin, scenario } from '../support/scenarios.js';

const SEED = Number(process.env.FEED_SEED ?? 1);
const RUNS = Number(process.env.FEED_RUNS ?? 5);
const replicas: TestApp[] = [];
const as = (subject: string, turn = 0) => replicas[turn % 2].as(subject);

beforeAll(async () => {
  replicas.push(await startApp({ env: { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0' } }));
  replicas.push(await startApp({ env: replicas[0].env }));
  await as('admin').get('/me');
});
afterAll(async () => {
  for (const replica of replicas.toReversed()) await replica.stop();
});

test('a change whose commit is slow comes after later ones, and is not skipped', async () => {
  const [api, mirror] = [as('patient'), new Mirror()];
  const place = { latitude: 1, longitude: 1, radius: 50 };
  const slow = await succeeds(api.post('/geofences', { name: 'Slow', ...place }));
  const writer = new pg.Client(replicas[0].env.DATABASE_URL);
  await writer.connect();
  onTestFinished(() => writer.end());
  await writer.query(`begin; update geofences set name = 'Slower' where id = ${slow.id}`);
  const quick = await succeeds(api.post('/geofences', { name: 'Quick', ...place }));
  expect((await mirror.catchUp(api)).map(({ record }) => record)).toEqual([slow, quick]);
  await writer.query('commit');
  expect(await mirror.catchUp(as('patient', 1))).toMatchObject([{ record: { name: 'Slower' } }]);
});

/** An owner with two cars, a guest who may be lent them, and a stranger with a car of their own. */
class World {
  readonly users: string[];
  /** What each car has yet to send, in stretches. */
  readonly cars: { id: number; vin: string; owner: string; stretches: RawSignal[][] }[] = [];
  /** Each user's ids of cars that were ever theirs or lent to them. */
  readonly allowed = new Map<string, Set<number>>();

  constructor(run: number) {
    this.users = ['owner', 'guest', 'stranger'].map((name) => `${name}-${run}`);
    for (const user of this.users) this.allowed.set(user, new Set());
  }

  async addCar(owner: string, name: string) {
    const vin = newVin();
    const signals = scenario(name, vin);
    const size = Math.ceil(signals.length / 4);
    const stretches = [0, 1, 2, 3].map((part) => signals.slice(part * size, (part + 1) * size));
    await replicas[0].ingest(stretches.shift() ?? [], as('admin'));
    const id = await replicas[0].vehicleId(vin);
    this.allowed.get(owner)?.add(id);
    await succeeds(as('admin').put(`/admin/vehicles/${id}/owner`, { subject: owner }));
    this.cars.push({ id, vin, owner, stretches });
  }
}

type Api = ReturnType<typeof as>;
interface Turn {
  world: World;
  car: World['cars'][number];
  api: Api;
  dice: number;
  /** Makes the call for one row of a list, if it has any. */
  on(path: string, call: (row: Reply['body']) => Promise<Reply>): Promise<Reply | undefined>;
}

const send = (signals: RawSignal[] | undefined, dice: number) =>
  signals && as('admin', dice).post('/telemetry/ingest', { signals });
const drives = ({ car }: Turn) => `/drives?vehicle_id=${car.id}`;
const charges = ({ car }: Turn) => `/charging?vehicle_id=${car.id}`;

// Nothing waits for the worker, so passes run beside the edits and the reads.
const ACTIONS: Record<string, (turn: Turn) => Promise<Reply | undefined> | undefined> = {
  ingest: ({ car, dice }) => send(car.stretches.shift(), dice),
  'ingest ahead, so that the rest comes late': ({ car, dice }) => send(car.stretches.pop(), dice),
  annotate: (t) => t.on(drives(t), ({ id }) => t.api.patch(`/drives/${id}`, { notes: `Note ${t.dice}` })),
  hide: (t) =>
    t.on(drives(t), ({ id }) => t.api.request('DELETE', `/data-repair/drive/${id}`, { reason: 'No' })),
  merge: (t) => t.on(drives(t), ({ id }) => t.api.post(`/data-repair/drive/${id}/merge`)),
  undo: (t) => t.on('/data-repair/edits', ({ id }) => t.api.post(`/data-repair/edits/${id}/undo`)),
  'type a cost': (t) => t.on(charges(t), ({ id }) => t.api.patch(`/charging/${id}`, { cost: t.dice })),
  'add a place': (t) =>
    t.on(drives(t), ({ start_latitude: latitude, start_longitude: longitude }) =>
      t.api.post('/geofences', {
        name: 'Here',
        latitude: latitude ?? 0,
        longitude: longitude ?? 0,
        radius: 1e6,
      }),
    ),
  'rename and reprice': (t) =>
    t.on('/geofences', ({ id }) =>
      t.api.put(`/geofences/${id}`, { name: `Place ${t.dice}`, cost_per_kwh: t.dice / 100 }),
    ),
  'delete a place': (t) => t.on('/geofences', ({ id }) => t.api.delete(`/geofences/${id}`)),
  'save a trip': ({ api, car }) =>
    api.post('/trips', { vehicle_id: car.id, name: 'All', start_date: '2026-01-01', end_date: '2026-12-01' }),
  'raise an alert': async ({ api, car, dice }) => {
    await api.post('/alerts/rules', { name: 'Low', type: 'battery_low', threshold: 20, vehicle_id: car.id });
    const reading = (value: number, ago: number) => {
      return { vin: car.vin, field: 'BatteryLevel', value, ts: new Date(Date.now() - ago).toISOString() };
    };
    return send([reading(60, 1), reading(10, 0)], dice);
  },
  'read the alerts': ({ api }) => api.post('/alerts/read-all'),
  share: ({ world, api, car, dice }) => {
    const [owner, guest] = world.users;
    if (car.owner !== owner) return undefined;
    world.allowed.get(guest)?.add(car.id);
    return api.post(`/vehicles/${car.id}/shares`, { subject: guest, level: dice % 3 ? 'viewer' : 'driver' });
  },
  withdraw: ({ on, api, car }) =>
    on(`/vehicles/${car.id}/shares`, ({ id }) => api.delete(`/vehicles/${car.id}/shares/${id}`)),
  'delete a car': ({ world, api, car, dice }) => {
    if (dice % 3 || world.cars.length === 1) return undefined;
    world.cars.splice(world.cars.indexOf(car), 1);
    return api.delete(`/vehicles/${car.id}`);
  },
};

const dice = fc.noBias(fc.nat(999));
const step = fc.record({ action: fc.noBias(fc.constantFrom(...Object.keys(ACTIONS))), car: dice, dice });
const succeeded = new Set<string>();

async function play(world: World, steps: { action: string; car: number; dice: number }[]) {
  for (const { action, car: choice, dice } of steps) {
    const car = world.cars[choice % world.cars.length];
    const api = as(car.owner, dice);
    const on: Turn['on'] = async (path, call) => {
      const { status, body } = await api.get(path);
      return status === 200 && body.length > 0 ? call(body[dice % body.length]) : undefined;
    };
    const reply = await ACTIONS[action]({ world, car, api, dice, on });
    // An edit may be refused, as when its record has just changed.
    expect(reply?.status ?? 200, `${action}: ${JSON.stringify(reply?.body)}`).toBeLessThan(500);
    if (reply && reply.status < 300) succeeded.add(action);
  }
}

/** Reads small pages from the replicas in turn, and loses the rest of every third one. */
async function follow(world: World, user: string, mirror: Mirror, playing: () => boolean) {
  for (let turn = 0; playing(); turn++) {
    const changes = await mirror.step(as(user, turn), 1 + (turn % 5), turn % 3 ? Infinity : turn % 2);
    for (const { type, vehicle_id, record } of changes) {
      if (type === 'geofence' || type === 'alert') expect(user).not.toMatch(/^guest/);
      if (vehicle_id !== null) expect(world.allowed.get(user), JSON.stringify(record)).toContain(vehicle_id);
    }
  }
}

let run = 0;

test('a copy ends equal to the API, through dropped connections and two replicas', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 60 }), async (steps) => {
    const world = new World(run++);
    const [owner, , stranger] = world.users;
    await world.addCar(owner, 'commute');
    await world.addCar(owner, 'road-trip');
    await world.addCar(stranger, 'lost-signal');
    const mirrors = world.users.map((user) => ({ user, mirror: new Mirror() }));
    let playing = true;
    await Promise.all([
      play(world, steps).finally(() => {
        playing = false;
      }),
      ...mirrors.map(({ user, mirror }) => follow(world, user, mirror, () => playing)),
    ]);
    // Passes and the other replica's news may still be under way, so this asks until they have ended.
    const check = async ({ user, mirror }: (typeof mirrors)[number]) => {
      await mirror.catchUp(as(user));
      expect(mirror.records).toEqual(await servedRecords(as(user, 1)));
      return true;
    };
    for (const replica of replicas) await replica.services.worker.drain();
    for (const each of mirrors) await expect.poll(() => check(each), { timeout: 20_000 }).toBe(true);
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  expect([...succeeded].sort()).toEqual(Object.keys(ACTIONS).sort());
}, 600_000);

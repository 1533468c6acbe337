import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startDemo } from '../../src/cli/demo.js';
import { DAY, toMicros } from '../../src/domain/time.js';
import { diagnose } from '../../src/features/connection/doctor/diagnose.js';
import { systemClock } from '../../src/platform/clock.js';
import { demoSettings, loadFleet } from '../../src/simulator/demo/index.js';
import { restClient } from '../support/app.js';
import { billed } from '../support/usage.js';

let folder: string;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'voltrail-demo-'));
});
afterEach(() => rm(folder, { recursive: true, force: true }));

const warnings: string[] = [];
const start = () =>
  startDemo({
    environment: { DATA_DIR: folder, PORT: '0' },
    historyDays: 8,
    clock: systemClock,
    log: pino({ level: 'warn' }, { write: (line) => warnings.push(line) }),
  });

it("takes none of the user's servers or Tesla settings", () => {
  const theirs = {
    DATABASE_URL: 'theirs',
    MQTT_URL: 'theirs',
    REDIS_URL: 'theirs',
    TESLA_CLIENT_ID: 'theirs',
  };
  expect(demoSettings(theirs)).toEqual(demoSettings({}));
});

it("refuses a real install's folder", async () => {
  await mkdir(join(folder, 'db'));
  await expect(start()).rejects.toThrow("not the demo's");
});

it('has exact, unbilled history and a car on the road, and continues on a second start', async () => {
  await (await start()).stop();
  const app = await start();
  try {
    const api = restClient(() => app.url);
    const { cars } = await loadFleet(folder);
    await app.services.worker.drain();
    expect((await api.get('/vehicles')).body).toHaveLength(3);
    expect(cars.some((car) => car.driving)).toBe(true);
    for (const car of cars) {
      const id = await app.services.registry.idOf(car.vin);
      const { body } = await api.get(`/drives?vehicle_id=${id}&limit=100`);
      const found = body.reverse().slice(0, car.truth.drives.length);
      expect(found.map((drive: { started_at: string }) => toMicros(drive.started_at))).toEqual(
        car.truth.drives.map(({ from }) => from),
      );
      expect(found).toMatchObject(
        car.truth.drives.map(({ distanceM }) => ({ distance_m: expect.closeTo(distanceM, -0.5) })),
      );
      if (car.driving) expect((await api.get(`/vehicles/${id}/state`)).status).toBe(200);
    }
    const [plan] = (await api.get('/charge-plans')).body;
    const [feed] = (await api.get('/price-feeds')).body;
    expect(toMicros(feed.last_price_at)).toBeGreaterThan(systemClock.now() + DAY);
    const [saved] = (await api.get('/charge-plans/savings?from=2020-01-01T00:00:00Z')).body;
    expect(saved.runs_left_out).toBe(0);
    expect(saved.saving).toBeGreaterThan(0);
    expect((await api.get(`/charge-plans/${plan.id}/status`)).body.problem).toBeNull();
    const frames = app.services.metrics.getSingleMetric('voltrail_stream_frames_total');
    await expect.poll(async () => (await frames.get()).values[0].value).toBeGreaterThan(0);
    expect((await diagnose(app.services)).checks.filter(({ status }) => status !== 'ok')).toEqual([]);
    const signals = await billed(app.services, 'signals');
    expect(signals.count).toBeGreaterThan(0);
    expect(signals.count).toBeLessThan(2000);
    expect(warnings).toEqual([]);
  } finally {
    await app.stop();
  }
});

import { expect, onTestFinished, test } from 'vitest';
import { decodeSignal, Refusal } from '../../src/domain/signals/index.js';
import { formatTimestamp, HOUR } from '../../src/domain/time.js';
import { DEFAULT_FIELDS } from '../../src/features/connection/streaming/fields.js';
import { systemClock } from '../../src/platform/clock.js';
import { PLACES } from '../../src/simulator/car/roads.js';
import { eventually } from '../e2e/support/api.js';
import { startApp } from '../support/app.js';
import { succeeded } from '../support/planned-charging.js';
import { SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';

const PAUSE = ['set_charge_limit', 'add_charge_schedule', 'charge_stop'];
const RELEASE = ['set_charge_limit', 'charge_start', 'remove_charge_schedule'];

test("two replicas send each of a charge plan's commands once", async () => {
  const { app, sim, cars, stop } = await startLinkedApp();
  onTestFinished(stop);
  const other = await startApp({ env: app.env });
  onTestFinished(other.stop);
  const replicas = [app, other];
  sim.streamTo(async (raw) => {
    const decoded = raw.map((signal) => decodeSignal(signal, systemClock.now()));
    const signals = decoded.flatMap((signal) => (signal instanceof Refusal ? [] : [signal]));
    await Promise.all(replicas.map(({ services }) => services.intake.append(signals, 'stream')));
  });
  sim.configureStreaming(SIMULATED_VIN, DEFAULT_FIELDS);

  const inHours = (hours: number) => formatTimestamp(systemClock.now() + hours * HOUR).slice(11, 16);
  const { name, latitude, longitude } = PLACES.sunnyvale;
  const tariffs = [{ start_time: inHours(4), end_time: inHours(10), cost_per_kwh: 0.1 }];
  const home = { name, latitude, longitude, radius: 150, cost_per_kwh: 0.4, tariffs };
  const { id: geofence_id } = await succeeded(app.post('/geofences', home));
  const vehicle_id = await app.vehicleId(SIMULATED_VIN);
  const plan = { vehicle_id, geofence_id, target_level: 78, ready_by: inHours(12) };
  const path = `/charge-plans/${(await succeeded(app.post('/charge-plans', plan))).id}`;

  const sent = () => sim.requests.flatMap((request) => request.path.split('/command/').slice(1));
  /** Each edit has both replicas race for the car. */
  const editUntil = (enabled: boolean, check: () => unknown) =>
    eventually(async () => {
      await sim.advance();
      await Promise.all(replicas.map((replica) => succeeded(replica.patch(path, { enabled }))));
      await check();
    });
  cars[0]?.plugIn();
  await editUntil(true, () => expect(sent()).toContain('charge_stop'));
  await editUntil(false, () => expect(sent()).toContain('remove_charge_schedule'));
  await Promise.all(replicas.map(({ services }) => services.queue.settled()));
  expect(sent()).toEqual([...PAUSE, ...RELEASE]);
});

import { setTimeout as delay } from 'node:timers/promises';
import { decodeSignal, type RawSignal, Refusal } from '../../src/domain/signals/index.js';
import { formatTimestamp, HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../src/domain/time.js';
import { DEFAULT_FIELDS } from '../../src/features/connection/streaming/fields.js';
import { type CarOptions, SimulatedCar } from '../../src/simulator/car/index.js';
import { HOME_ZONE, PLACES, type PlaceName } from '../../src/simulator/car/roads.js';
import type { Reply } from './app.js';
import { JumpingClock } from './jumping-clock.js';
import { type LinkedAppOptions, startLinkedApp } from './tesla.js';

/** The longest that the app waits to hear of an event. */
export const STEP: Micros = 20 * SECOND;
/** A change of these reaches the app within a step. Other signals are gathered. */
const EVENTS = new Set(['Gear', 'DetailedChargeState', 'ChargeLimitSoc', 'ChargeCurrentRequest']);

type Time = string | Micros;
const microsOf = (time: Time) => (typeof time === 'string' ? toMicros(time) : time);

/** Background loops sleep until `wakeLoops`. Any other wait, such as for a car to wake, passes at once. */
class SteppingClock extends JumpingClock {
  afterWait = async () => {};
  private loopsAt = this.now();

  override async sleep(span: Micros, signal?: AbortSignal) {
    if (signal) return super.sleep(span, signal);
    this.jump(span);
    await this.afterWait();
  }

  get loopsBehind() {
    return this.now() - this.loopsAt;
  }

  wakeLoops() {
    const behind = this.loopsBehind;
    this.jump(-behind);
    this.advance(behind);
    this.loopsAt = this.now();
  }
}

export interface ChargingWorldOptions extends Omit<LinkedAppOptions, 'clock' | 'cars'> {
  start: Time;
  /** By default a car stands idle and unplugged in Sunnyvale at 70 %, takes 7.7 kW and tapers near the top. */
  cars?: Partial<CarOptions>[];
  /** The owner's. The cars keep the time of California, where they stand. */
  timezone?: string;
  /** How long signals that are no event may wait. Each delivery costs a pass of the worker. */
  gatherFor?: Micros;
  /** How often the app's recurring jobs get a turn. The worker and the queue run whenever they have work. */
  upkeepEvery?: Micros;
  /** Called at each step of `runUntil`, to watch or handle the cars. */
  onStep?: (cars: SimulatedCar[]) => void;
}

/** The body of a reply that must have succeeded. */
export async function succeeded(call: Promise<Reply>) {
  const { status, body } = await call;
  if (status >= 300) throw new Error(`The call gave ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** A linked app whose cars stream into it, in a time that only `runUntil` and the app's own waits move. */
export async function startChargingWorld(options: ChargingWorldOptions) {
  const {
    start,
    cars: wanted = [{}],
    timezone = HOME_ZONE,
    gatherFor = 15 * MINUTE,
    upkeepEvery = 6 * HOUR,
    onStep,
    ...appOptions
  } = options;
  const clock = new SteppingClock(start);
  const cars = wanted.map(
    (own, index) =>
      new SimulatedCar({
        vin: `5YJ3E1EA7KF${String(index + 1).padStart(6, '0')}`,
        name: `Car ${index + 1}`,
        seed: index + 1,
        now: clock.now(),
        routine: 'idle',
        acTaper: true,
        ...own,
      }),
  );
  const { app, sim, stop } = await startLinkedApp({ ...appOptions, clock, cars });
  const owner = app.env.FORWARD_AUTH_HEADER ? app.with({ [app.env.FORWARD_AUTH_HEADER]: 'alice' }) : app;

  let up = true;
  let gathered: RawSignal[] = [];
  let deliverAt = Number.POSITIVE_INFINITY;
  const lastEvents = new Map<string, unknown>();
  sim.streamTo(async (signals) => {
    gathered = gathered.concat(signals);
    deliverAt = Math.min(deliverAt, clock.now() + gatherFor);
    for (const { vin, field, value } of signals) {
      if (!EVENTS.has(String(field)) || lastEvents.get(`${vin} ${field}`) === value) continue;
      lastEvents.set(`${vin} ${field}`, value);
      deliverAt = clock.now();
    }
  });

  async function deliver() {
    await sim.advance();
    const signals = gathered.splice(0).map((raw) => {
      const signal = decodeSignal(raw, clock.now());
      if (signal instanceof Refusal) throw new Error(signal.reason);
      return signal;
    });
    deliverAt = Number.POSITIVE_INFINITY;
    await app.services.intake.append(signals, 'stream');
  }
  clock.afterWait = () => (up ? deliver() : sim.advance());

  async function nextJobAt() {
    const [row] = await app.services.db.query<{ due_at: Micros }>(
      'select due_at from jobs order by due_at limit 1',
    );
    return row?.due_at ?? Number.POSITIVE_INFINITY;
  }

  /** Until the app has heard all that the cars have sent, and has no work due. Gives the time of its next. */
  async function settle(): Promise<Micros> {
    for (;;) {
      await deliver();
      await app.services.worker.drain();
      const dueAt = await nextJobAt();
      if (dueAt > clock.now()) return dueAt;
      const { scheduler, queue } = app.services;
      do {
        scheduler.wake('queue');
        await delay(1);
        await scheduler.settled('queue');
        await queue.settled();
      } while ((await nextJobAt()) <= clock.now());
    }
  }

  /** Gives each recurring job that is due one run. */
  async function upkeep() {
    const { scheduler } = app.services;
    clock.wakeLoops();
    await delay(0);
    // The worker's own loop only waits for signals to gather, and `settle` does its work.
    const names = scheduler.statuses.map(({ name }) => name).filter((name) => name !== 'vehicle-worker');
    await Promise.all(names.map((name) => scheduler.settled(name)));
  }

  /** Steps from event to event. It may end a little later, if the app is then waiting for a car to wake. */
  async function runUntil(time: Time) {
    const end = microsOf(time);
    let dueAt = up ? await settle() : end;
    while (clock.now() < end) {
      clock.jump(Math.min(clock.now() + STEP, dueAt, end) - clock.now());
      await sim.advance();
      onStep?.(cars);
      if (!up || clock.now() < Math.min(deliverAt, dueAt, end)) continue;
      dueAt = await settle();
      if (clock.loopsBehind < upkeepEvery) continue;
      await upkeep();
      dueAt = await settle();
    }
  }

  /** `runUntil` moves only the cars meanwhile. They keep their signals, and send them after the restart. */
  async function whileDown(meanwhile: () => Promise<void>) {
    await settle();
    up = false;
    await app.restart({}, meanwhile);
    up = true;
    await settle();
  }

  /** A geofence at one of the simulator's places. Gives its id. */
  async function addPlace(fields: object = {}, place: PlaceName = 'sunnyvale'): Promise<number> {
    const { name, latitude, longitude } = PLACES[place];
    const geofence = { name, latitude, longitude, radius: 150, ...fields };
    return (await succeeded(owner.post('/geofences', geofence))).id;
  }

  /** A push feed with a price for each hour from `from` on. Gives its id. */
  async function addFeed(from: Time, hourly: number[]): Promise<number> {
    const feed = { name: 'Market', source: 'push', currency: 'USD' };
    const { id } = await succeeded(owner.post('/price-feeds', feed));
    const hour = (index: number) => formatTimestamp(microsOf(from) + index * HOUR);
    const prices = hourly.map((price, at) => ({ start: hour(at), end: hour(at + 1), price_per_kwh: price }));
    await succeeded(owner.put(`/price-feeds/${id}/prices`, { prices }));
    return id;
  }

  await succeeded(owner.put('/settings', { timezone, currency: 'USD' }));
  for (const { vin } of cars) sim.configureStreaming(vin, DEFAULT_FIELDS);
  await settle();
  const runFor = (span: Micros) => runUntil(clock.now() + span);
  return { app, sim, cars, clock, runUntil, runFor, settle, upkeep, whileDown, addPlace, addFeed, stop };
}

export type ChargingWorld = Awaited<ReturnType<typeof startChargingWorld>>;

import { expect } from 'vitest';
import { addDays, offsetAt } from '../../src/domain/calendar.js';
import { formatTimestamp, HOUR, MINUTE, type Micros, toMicros } from '../../src/domain/time.js';
import { type CarOptions, SimulatedCar } from '../../src/simulator/car/index.js';
import { HOME_ZONE, PLACES } from '../../src/simulator/car/roads.js';
import { marketPrice } from '../../src/simulator/market.js';
import { type ChargingWorld, STEP, startChargingWorld, succeeded } from './planned-charging.js';
import { startEnergyCharts } from './price-sources/energy-charts.js';

/** A night goes by the date of its evening. */
export interface Script {
  first: string;
  nights: number;
  seed: number;
  garage: (typeof COMMUTER | typeof DAILY)[];
  /** The cars refuse these commands once. */
  refused: Record<string, string[]>;
  /** The hour of the next morning before which nobody plugs in. */
  latePlugIn: Record<string, number>;
  /** The hour from which the server is down, until after the deadline. */
  down: Record<string, number>;
  /** The source of prices fails all day, and until the next noon. */
  deadFeed: string[];
}

const READY_BY_HOUR = 7;
const OWN_LIMIT = 80;
/** The cars are home by then. */
const HOME_BY_HOUR = 20;
const SURCHARGE = 0.12;
const TAX = 0.19;
/** A parked car loses a little after it is full. */
const TOLERANCE = 1;
/** The default fee of a window, over what Tesla bills for one. */
const MONEY_PER_USD = 0.02 / 0.022;

const ownSchedule = (place: keyof typeof PLACES, days_of_week: string) => ({
  ...{ id: 1_767_000_000, lat: PLACES[place].latitude, lon: PLACES[place].longitude, days_of_week },
  ...{ enabled: true, start_enabled: true, start_time: 600, end_enabled: true, end_time: 720 },
});

/** It goes on a long trip every fourth weekend. */
export const COMMUTER = {
  target: 80,
  own: ownSchedule('redwoodCity', 'Weekdays'),
  car: { routine: 'commuter', model: 'model3' },
} as const;

/** Its target lies in its taper, and its owner's schedule makes it wait on a Saturday evening. */
export const DAILY = {
  target: 100,
  own: ownSchedule('sunnyvale', 'Sunday'),
  car: { routine: 'hour-a-day', model: 'modely' },
} as const;

/** Hours past 24 are the next day's. */
function at(date: string, hour: number): Micros {
  const wall = toMicros(`${date}T00:00:00Z`) + hour * HOUR;
  return wall - offsetAt(wall - offsetAt(wall, HOME_ZONE), HOME_ZONE);
}

const eveningsOf = ({ first, nights }: Script) =>
  Array.from({ length: nights }, (_, index) => addDays(first, index));

const carsOf = ({ first, seed, garage }: Script): CarOptions[] =>
  garage.map(({ car }, index) => ({
    ...{ vin: `5YJ3E1EA7KF00000${index + 1}`, name: `Car ${index + 1}`, seed: seed + index },
    ...{
      now: at(first, 12),
      batteryPercent: 60,
      acTaper: true,
      plugsInBelowPercent: 0,
      fixedErrands: true,
      ...car,
    },
  }));

/** Plugs a car in at home, and keeps the true account of it: the meter on the wall, and each morning's level. */
class Household {
  cost = 0;
  kwh = 0;
  readonly mornings: { night: string; level: number }[] = [];
  private meter = 0;
  private readonly deadlines: [string, Micros][];
  private readonly forgotten: [Micros, Micros][];

  constructor(private readonly script: Script) {
    this.deadlines = eveningsOf(script).map((night) => [night, at(night, 24 + READY_BY_HOUR)]);
    this.forgotten = Object.entries(script.latePlugIn).map(([day, hour]) => [
      at(day, 12),
      at(day, 24 + hour),
    ]);
  }

  watch(car: SimulatedCar) {
    const meter = Number(car.reading('ACChargingEnergyIn'));
    if (meter > this.meter) {
      // The car counts every two minutes.
      const middle = car.now - MINUTE;
      const market = marketPrice(middle - (middle % (HOUR / 4)), this.script.seed);
      this.kwh += meter - this.meter;
      this.cost += (meter - this.meter) * (market + SURCHARGE) * (1 + TAX);
    }
    this.meter = meter;
    const [night, deadline] = this.deadlines[this.mornings.length] ?? [];
    if (night && car.now >= deadline) this.mornings.push({ night, level: car.level });
    const forgotten = this.forgotten.some(([from, to]) => car.now >= from && car.now < to);
    if (car.place === 'sunnyvale' && !car.pluggedIn && !forgotten) car.plugIn();
  }
}

/** The same cars, days and prices with no app: each charges to its target as soon as it is plugged in. */
function chargeAtOnce(script: Script) {
  const end = at(addDays(script.first, script.nights), 12);
  return carsOf(script).map((options, index) => {
    const [car, home] = [new SimulatedCar(options), new Household(script)];
    car.command('set_charge_limit', { percent: script.garage[index].target });
    while (car.now < end) {
      car.advanceTo(car.now + STEP);
      home.watch(car);
    }
    return { car, home };
  });
}

async function addPlans({ app, cars, addPlace }: ChargingWorld, script: Script) {
  await succeeded(app.put('/settings', { currency: 'EUR' }));
  const source = { name: 'Market', source: 'energy_charts', area: 'DE-LU', currency: 'EUR' };
  const feed = await succeeded(
    app.post('/price-feeds', { ...source, surcharge_per_kwh: SURCHARGE, tax_rate: TAX }),
  );
  const geofence_id = await addPlace({ price_feed_id: feed.id });
  for (const [index, { target, own }] of script.garage.entries()) {
    cars[index].command('add_charge_schedule', own);
    const vehicle_id = await app.vehicleId(cars[index].vin);
    const plan = { vehicle_id, geofence_id, target_level: target, min_level: 30, ready_by: '07:00' };
    await succeeded(app.post('/charge-plans', plan));
  }
  return feed.id;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Lives the script through the real app, from noon to noon, and again without it. */
export async function liveNights(script: Script) {
  const homes = script.garage.map(() => new Household(script));
  let now = () => at(script.first, 12);
  const source = await startEnergyCharts({ now: () => now(), sleep: async () => {} });
  source.priceAt = (start) => marketPrice(start, script.seed);
  const world = await startChargingWorld({
    start: now(),
    cars: carsOf(script),
    env: { ENERGY_CHARTS_API_URL: source.url, LOG_LEVEL: 'warn' },
    gatherFor: 2 * HOUR,
    upkeepEvery: 24 * HOUR,
    onStep: (cars) => cars.forEach((car, index) => void homes[index].watch(car)),
  });
  const { app, sim, cars, clock, runUntil } = world;
  now = () => clock.now();
  try {
    const feedId = await addPlans(world, script);
    const ownSchedules = cars.map((car) => car.chargeSchedules);
    const feedErrors: unknown[] = [];
    const whileDown: Record<string, { pluggedIn: boolean; charging: boolean; kwh: number }[]> = {};
    for (const night of eveningsOf(script)) {
      for (const command of script.refused[night] ?? []) {
        const body = { response: { result: false, reason: 'car could not execute command: busy' } };
        sim.failNext(command, { status: 200, body });
      }
      const dieTomorrow = async () => {
        if (!script.deadFeed.includes(addDays(night, 1))) return;
        await runUntil(at(night, 24));
        source.failure = { status: 503, body: 'Service Unavailable' };
      };
      if (night in script.down) {
        await runUntil(at(night, script.down[night]));
        const before = cars.map(({ pluggedIn, charging }, index) => ({
          pluggedIn,
          charging,
          kwh: homes[index].kwh,
        }));
        await world.whileDown(async () => {
          await dieTomorrow();
          await runUntil(at(night, 24 + READY_BY_HOUR + 0.5));
        });
        whileDown[night] = before.map((car, index) => ({ ...car, kwh: homes[index].kwh - car.kwh }));
      } else await dieTomorrow();
      await runUntil(at(night, 36));
      if (script.deadFeed.includes(night))
        feedErrors.push((await app.get(`/price-feeds/${feedId}`)).body.error);
      if (!script.deadFeed.includes(addDays(night, 1))) source.failure = null;
    }
    // Time for the feed to fill its holes.
    await world.runFor(2 * HOUR);

    const period = `from=${formatTimestamp(at(script.first, 0))}&to=${formatTimestamp(clock.now())}`;
    const [claimed] = await succeeded(app.get(`/charge-plans/savings?${period}`));
    const twins = chargeAtOnce(script);
    const bill = sim.bill();
    const fees = (bill.usd - bill.signals / 150_000) * MONEY_PER_USD;
    const [planned, atOnce] = [homes, twins.map(({ home }) => home)].map((all) => ({
      kwh: sum(all.map(({ kwh }) => kwh)),
      cost: sum(all.map(({ cost }) => cost)),
    }));
    const mornings = script.garage.flatMap(({ target }, index) =>
      homes[index].mornings.map((morning, day) => ({
        ...{ car: index, ...morning },
        // With no server from the plug-in to the deadline, nothing can raise the car's own limit.
        target: script.down[morning.night] < HOME_BY_HOUR ? Math.min(target, OWN_LIMIT) : target,
        atOnce: twins[index].home.mornings[day].level,
      })),
    );
    return {
      figures: { planned, atOnce, fees, saving: atOnce.cost - planned.cost - fees, claimed, bill },
      reachable: mornings.filter(({ atOnce, target }) => atOnce >= target - TOLERANCE),
      unreachable: mornings.filter(({ atOnce, target }) => atOnce < target - TOLERANCE),
      cars,
      twins: twins.map(({ car }) => car),
      ownSchedules,
      unusedFaults: sim.unusedFaults(),
      feedErrors,
      whileDown,
      errors: app.logLines.filter((line) => /"level":("error"|50)/.test(line)),
    };
  } finally {
    await world.stop();
    await source.close();
  }
}

/** What must hold after any script. */
export function expectSound(script: Script, lived: Awaited<ReturnType<typeof liveNights>>) {
  const { figures, cars, twins } = lived;
  expect(lived.reachable.filter(({ level, target }) => level < target - TOLERANCE)).toEqual([]);
  // What no charging could have reached is no worse for the plan.
  expect(lived.unreachable.filter(({ level, atOnce }) => level < atOnce - TOLERANCE)).toEqual([]);
  expect(cars.map((car) => car.chargeSchedules)).toEqual(lived.ownSchedules);
  expect(cars.map((car) => car.reading('ChargeLimitSoc'))).toEqual(cars.map(() => OWN_LIMIT));
  expect(figures.bill.usd).toBeLessThan((10 * script.nights) / 31);
  expect(lived.errors).toEqual([]);

  // The faults did strike.
  expect(lived.unusedFaults).toEqual([]);
  expect(lived.feedErrors).toEqual(script.deadFeed.map(() => expect.any(String)));
  for (const [night, hour] of Object.entries(script.down)) {
    const outage = lived.whileDown[night];
    const atItsStart = { pluggedIn: hour >= HOME_BY_HOUR, charging: false };
    expect(outage).toMatchObject(cars.map(() => atItsStart));
    expect(sum(outage.map(({ kwh }) => kwh))).toBeGreaterThan(5);
  }

  const distances = (car: SimulatedCar) => car.truth.drives.map(({ distanceM }) => Math.round(distanceM));
  expect(cars.map(distances)).toEqual(twins.map(distances));
  expect(figures.saving).toBeGreaterThan(0);
  expect(figures.claimed.saving).toBeGreaterThan(0);
}

import { offsetAt } from '../../../src/domain/calendar.js';
import type { Coordinates } from '../../../src/domain/signals/index.js';
import { DAY, HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../../src/domain/time.js';
import { type CarSignal, SimulatedCar, type Truth } from '../../../src/simulator/car/index.js';

export const KM_PER_MILE = 1.609344;

/** All that one simulated car did, for each logger to sample in its own way. */
export interface Recording {
  vin: string;
  name: string;
  timezone: string;
  from: Micros;
  to: Micros;
  /** Every change of every field, in Tesla's units. */
  changes: CarSignal[];
  truth: Truth;
}

/** The clocks of California go back from 02:00 to 01:00. */
export const CLOCK_CHANGE = toMicros('2025-11-02T09:00:00Z');
const SATURDAY = 6;
const START = toMicros('2025-10-30T08:00:00Z');

/** A short errand on every second day, a drive across the clock change, and one in the repeated hour. */
function extraDrives(days: number): { at: Micros; distanceKm: number }[] {
  const errands = Array.from({ length: Math.ceil(days / 2) }, (_, index) => ({
    at: START + 2 * index * DAY + 14 * HOUR + index * 7 * SECOND,
    distanceKm: index % 2 ? 2.5 : 1,
  }));
  const byNight = [
    { at: CLOCK_CHANGE - 8 * MINUTE, distanceKm: 20 },
    { at: CLOCK_CHANGE + 45 * MINUTE, distanceKm: 3 },
  ];
  // A car that leaves its hotel on a Saturday skips Sunday's fast charge, and runs flat.
  const safe = errands.filter(({ at }) => new Date(at / 1000).getUTCDay() !== SATURDAY);
  return [...safe, ...byNight].filter(({ at }) => at < START + days * DAY).sort((a, b) => a.at - b.at);
}

/**
 * A commuter's days from Thursday 30 October 2025. The first two have commutes, sleep and a charge at home.
 * The third and fourth are a trip with fast charges, and the clocks go back in the night between them.
 */
export function record(days: number, vin = '5YJ3E1EA7KF000777'): Recording {
  const [name, timezone] = ['Juniper', 'America/Los_Angeles'];
  const car = new SimulatedCar({
    vin,
    name,
    timezone,
    seed: 22,
    now: START,
    routine: 'commuter',
    home: 'redwoodCity',
    work: 'sunnyvale',
    batteryPercent: 68,
  });
  const parts = [car.advanceTo(START)];
  for (const { at, distanceKm } of extraDrives(days)) {
    parts.push(car.advanceTo(at));
    car.startDrive({ distanceKm });
  }
  parts.push(car.advanceTo(START + days * DAY));
  while (car.driving || car.charging) parts.push(car.advanceTo(car.now + HOUR));
  parts.push(car.advanceTo(car.now + HOUR));
  return { vin, name, timezone, from: START, to: car.now, changes: parts.flat(), truth: car.truth };
}

/** A reply of Tesla's to a logger, as Tesla rounds it: miles, mph, kWh, kW, °C and bar. */
export type Poll = ReturnType<typeof pollOf>;

function pollOf(ts: Micros, values: Record<string, CarSignal['value']>) {
  const number = (field: string): number => Number(values[field]);
  const driving = values.Gear === 'ShiftStateD';
  const chargingState = String(values.DetailedChargeState).replace('DetailedChargeState', '');
  return {
    ts,
    state: String(values.Connectivity),
    driving,
    charging: chargingState === 'Charging',
    chargingState,
    ...(values.Location as Coordinates),
    heading: number('GpsHeading'),
    odometer: number('Odometer'),
    speed: driving ? Math.round(number('VehicleSpeed')) : null,
    power: Math.round((-number('PackVoltage') * number('PackCurrent')) / 1000) + 0,
    level: Math.round(number('BatteryLevel')),
    range: number('RatedRange'),
    idealRange: number('IdealBatteryRange'),
    added: number('DCChargingEnergyIn'),
    chargerPower: Math.round(number('ACChargingPower') + number('DCChargingPower')),
    // A charger that carries no mains reads 2 V.
    volts: number('ChargerVoltage') || 2,
    amps: number('ChargeAmps'),
    phases: number('ChargerPhases') || null,
    fast: values.FastChargerPresent === true,
    energyRemaining: number('EnergyRemaining'),
    lifetimeEnergy: number('LifetimeEnergyUsed'),
    packAmps: number('PackCurrent'),
    packVolts: number('PackVoltage'),
    inside: number('InsideTemp'),
    outside: number('OutsideTemp'),
    climate: values.HvacPower !== 'HvacPowerStateOff',
    locked: values.Locked === true,
    sentry: values.SentryMode !== 'SentryModeStateOff',
    version: String(values.Version),
    tyres: ['Fl', 'Fr', 'Rl', 'Rr'].map((tyre) => number(`TpmsPressure${tyre}`)),
  };
}

/** What a logger sees that waits `secondsAfter` each reply. Unlike a real one, it keeps no car awake. */
export function poll({ changes, from, to }: Recording, secondsAfter: (poll: Poll) => number): Poll[] {
  const polls: Poll[] = [];
  const values: Parameters<typeof pollOf>[1] = {};
  const times = changes.map(({ ts }) => toMicros(ts));
  let next = 0;
  for (let ts = from + 7 * SECOND; ts < to; ) {
    const before = next;
    for (let change = changes[next]; change && (times[next] ?? 0) <= ts; change = changes[++next]) {
      values[change.field] = change.value;
    }
    const last = polls.at(-1);
    const seen = last && next === before ? { ...last, ts } : pollOf(ts, values);
    polls.push(seen);
    ts += secondsAfter(seen) * SECOND;
  }
  return polls;
}

/** A drive or a charge as a logger sees it. `last` is the first reply after its end, and the last of `polls`. */
export interface Session {
  first: Poll;
  last: Poll;
  polls: Poll[];
}

export function sessions(polls: Poll[], doing: 'driving' | 'charging'): Session[] {
  const found: Session[] = [];
  let open: Poll[] = [];
  for (const one of polls) {
    const [first] = open;
    if (first || one[doing]) open.push(one);
    if (!first || one[doing]) continue;
    found.push({ first, last: one, polls: open });
    open = [];
  }
  return found;
}

/** The replies at which `key` first had a new value. */
export function changesOf(polls: Poll[], key: (poll: Poll) => unknown): Poll[] {
  const keys = polls.map(key);
  return polls.filter((_, index) => index === 0 || keys[index] !== keys[index - 1]);
}

/** Writes times as `2025-11-02 01:30:00.000`, by the clocks of a zone that changes on the hour. */
export function wallClock(zone: string): (ts: Micros) => string {
  const offsets = new Map<number, Micros>();
  return (ts) => {
    const hour = Math.floor(ts / HOUR);
    const offset = offsets.get(hour) ?? offsetAt(ts, zone);
    offsets.set(hour, offset);
    return new Date((ts + offset) / 1000).toISOString().replace('T', ' ').slice(0, -1);
  };
}

export const rounded = (value: number, decimals = 0): number => Number(value.toFixed(decimals));

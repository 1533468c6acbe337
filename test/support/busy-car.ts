import type { RawSignal } from '../../src/domain/signals/index.js';
import { DAY, HOUR, toMicros } from '../../src/domain/time.js';
import { DEFAULT_FIELDS } from '../../src/features/connection/streaming/fields.js';
import { SimulatedCar } from '../../src/simulator/index.js';
import { TelemetryStream } from '../../src/simulator/tesla/stream.js';

/** Midnight before a Monday, where the car lives. */
export const BUSY_START = toMicros('2026-03-02T08:00:00Z');

/** No history is made of these. */
const UNREAD =
  /^(Di|Tpms|Media|Brick|Module|Gps|Setting|Ideal|EstBattery|Inside|TimeTo|ChargeRate)|Window$|ToArrival$/;
const FIELDS = Object.fromEntries(Object.entries(DEFAULT_FIELDS).filter(([field]) => !UNREAD.test(field)));

type Habit = [hour: number, act: (car: SimulatedCar) => unknown];

const wake = (hour: number): Habit => [hour - 0.02, (car) => car.wake()];
const command = (hour: number, name: string, params = {}): Habit[] => [
  wake(hour),
  [hour, (car) => car.driving || car.state !== 'online' || car.command(name, params)],
];

const PREHEATING = [...command(7.25, 'auto_conditioning_start'), ...command(7.65, 'auto_conditioning_stop')];
const SHORT_STOPS: Habit[] = [
  [12, (car) => car.startDrive({ to: 'groceries' })],
  [12.6, (car) => car.startDrive({ to: 'park' })],
  [12.9, (car) => car.startDrive({ to: 'redwoodCity' })],
];
const SENTRY = [
  ...command(14, 'set_sentry_mode', { on: true }),
  ...command(16, 'set_sentry_mode', { on: false }),
];
const SOLAR_BURSTS: Habit[] = [
  [10, (car) => car.plugIn()],
  ...command(10.5, 'charge_stop'),
  ...[11.5, 13].flatMap((hour) => [...command(hour, 'charge_start'), ...command(hour + 0.5, 'charge_stop')]),
];
const POWERSHARE: Habit[] = [
  [15, (car) => car.sharePower(3)],
  [16, (car) => car.sharePower(1.2)],
  [16.75, (car) => car.sharePower(0)],
];

/** What the owner does besides the commute, from Monday to Friday. */
const WEEK = [
  [...PREHEATING, ...SHORT_STOPS],
  SOLAR_BURSTS,
  [...PREHEATING, ...POWERSHARE],
  [...SHORT_STOPS, ...SENTRY],
  [...PREHEATING, ...SENTRY],
];

/** A commuter's days with all that a parked car can do, and what it honestly streams of them by default. */
export function liveBusily(options: { seed: number; days: number; newPack?: { day: number; kwh: number } }) {
  const { seed, days, newPack } = options;
  const car = new SimulatedCar({
    vin: '5YJ3E1EB0PF000001',
    name: 'Busy',
    seed,
    now: BUSY_START,
    batteryPercent: 60,
  });
  const stream = new TelemetryStream(car.vin, false);
  stream.configure({ hostname: 'voltrail.test', port: 443, ca: '', fields: FIELDS }, car.now);
  const signals: RawSignal[] = [];
  const liveUntil = (now: number) => {
    // What the owner does at this instant belongs to it, so the stream stops just short.
    for (const signal of stream.pass(car.advanceTo(now), now - 1)) signals.push(signal);
  };
  for (let day = 0; day < days; day++) {
    const swap: Habit[] = day === newPack?.day ? [[5, (car) => car.replacePack(newPack.kwh)]] : [];
    for (const [hour, act] of [...swap, ...(WEEK[day % 7] ?? [])]) {
      liveUntil(BUSY_START + day * DAY + Math.round(hour * HOUR));
      act(car);
    }
  }
  // A last wake in the night tells what the last sleep took.
  liveUntil(BUSY_START + days * DAY + 4 * HOUR);
  car.wake();
  liveUntil(car.now + HOUR / 2);
  return { car, signals };
}

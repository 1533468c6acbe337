import { localClock } from '../../domain/calendar.js';
import { nextRun } from '../../domain/cron.js';
import { DEFAULT_MARGIN, planCharge, type Window } from '../../domain/planning/index.js';
import { DAY, HOUR, MINUTE, type Micros, SECOND } from '../../domain/time.js';
import { ONBOARD_EFFICIENCY } from '../car/charging.js';
import type { CarSignal, SimulatedCar } from '../car/index.js';
import { HOME_ZONE, PLACES } from '../car/roads.js';
import { marketPrice } from '../market.js';
import { priced } from '../tesla/bill.js';
import type { Living } from './history.js';

/** The demo's plan, and what its owner pays on top of the market. */
export const PLANNED = {
  vin: '7SAYGDEE0RF000002',
  place: PLACES.santaClara,
  targetLevel: 80,
  readyByHour: 7,
  surcharge: 0.08,
};

const WINDOW_FEE = 0.02;
/** Time enough for the car to wake, so that the running plan finds it online. */
const HAND_OVER: Micros = 2 * MINUTE;

export interface Stay extends Window {
  readyBy: Micros;
  powerW: number;
  startLevel: number;
  endLevel: number;
  feesUsd: number;
}

/** The market's prices for the hours that a span touches. */
export function marketHours({ from, to }: Window): (Window & { perKwh: number })[] {
  const hours = [];
  for (let start = from - (from % HOUR); start < to; start += HOUR)
    hours.push({ from: start, to: start + HOUR, perKwh: marketPrice(start) });
  return hours;
}

/**
 * The planned car as it lives through the demo's history, before there is an app to run its plan. At each
 * plug-in it gets the planner's windows as schedules, so its charges do fall in the cheap hours.
 */
export class PlannedPast implements Living {
  readonly stays: Stay[] = [];
  private readonly car: SimulatedCar;
  private open: (Omit<Stay, 'to' | 'endLevel' | 'feesUsd'> & { commands: number }) | null = null;

  constructor(
    cars: readonly SimulatedCar[],
    private readonly end: Micros,
  ) {
    const car = cars.find(({ vin }) => vin === PLANNED.vin);
    if (!car) throw new Error('The demo lacks the car that its plan is for.');
    this.car = car;
  }

  get now(): Micros {
    return this.car.now;
  }

  among(cars: readonly SimulatedCar[]): Living[] {
    return cars.map((car) => (car === this.car ? this : car));
  }

  advanceTo(until: Micros, options?: { coarse?: boolean }): CarSignal[] {
    const { car } = this;
    const handOverAt = this.end - HAND_OVER;
    const signals: CarSignal[] = [];
    while (car.now < until) {
      const mayPlugIn = car.state === 'online' && !car.pluggedIn;
      const next = Math.min(until, car.now + (mayPlugIn ? 30 * SECOND : 5 * MINUTE));
      signals.push(...car.advanceTo(car.now < handOverAt ? Math.min(next, handOverAt) : next, options));
      const planned = car.pluggedIn && car.place === 'santaClara' && car.now < handOverAt;
      if (!planned) this.endStay();
      else if (!this.open && car.charging) this.beginStay();
    }
    return signals;
  }

  private beginStay(): void {
    const { car } = this;
    const from = car.now;
    const readyBy = nextRun(`0 ${PLANNED.readyByHour} * * *`, HOME_ZONE, from) ?? from + DAY;
    const powerW = Number(car.reading('ACChargingPower')) * 1000;
    const energyWh = (((PLANNED.targetLevel - car.level) / 100) * car.capacityWh) / ONBOARD_EFFICIENCY;
    const { windows } = planCharge({
      prices: marketHours({ from, to: readyBy }),
      demand: [{ energyWh, powerW }],
      from,
      readyBy,
      margin: DEFAULT_MARGIN,
      windowFee: WINDOW_FEE,
    });
    const minuteOf = (time: Micros): number => localClock(time, HOME_ZONE).minuteOfDay;
    windows.forEach((window, index) => {
      car.command('add_charge_schedule', {
        id: index + 1,
        lat: PLANNED.place.latitude,
        lon: PLANNED.place.longitude,
        days_of_week: 'All',
        enabled: true,
        one_time: true,
        start_enabled: true,
        start_time: minuteOf(window.from),
        end_enabled: index < windows.length - 1,
        end_time: minuteOf(window.to),
      });
    });
    const waits = (windows[0]?.from ?? from) >= from + MINUTE;
    if (waits) car.command('charge_stop');
    this.open = {
      from,
      readyBy,
      powerW,
      startLevel: car.level,
      commands: 2 * windows.length + Number(waits),
    };
  }

  private endStay(): void {
    const { car, open } = this;
    if (!open) return;
    for (const { id } of car.chargeSchedules) car.command('remove_charge_schedule', { id });
    if (car.pluggedIn) car.wake();
    const { commands, ...stay } = open;
    const feesUsd = priced({ command: commands, wake: 0, data: 0, signals: 0 }).usd;
    this.stays.push({ ...stay, to: car.now, endLevel: car.level, feesUsd });
    this.open = null;
  }
}

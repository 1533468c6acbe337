import { HOUR, MINUTE, type Micros, SECOND } from '../../domain/time.js';
import { drain, reportBattery } from './battery.js';
import {
  climate,
  climateKw,
  isClimateOn,
  isSentryOn,
  leakAir,
  stepMedia,
  stepTemperatures,
} from './cabin.js';
import { followSchedules, reportSchedules, sharePower, stepCharge } from './charging.js';
import { depart, stepTrip, walkAway } from './driving.js';
import { routeTo } from './roads.js';
import { planDay } from './routine.js';
import { advanceUpdate, updateDueAt } from './software.js';
import { type CarState, type Cause, report, setConnectivity, stayAwake, wakeUp } from './state.js';

const ASLEEP_KW = 0.012;
const AWAKE_KW = 0.15;
const SENTRY_KW = 0.25;
const SHORTEST_STOP: Micros = 5 * MINUTE;
/** Below this level the car gives up Sentry, climate and Powershare. */
const COMFORT_RESERVE = 0.2;

function stepLength(car: CarState, coarse: boolean): Micros {
  if (car.trip) return (coarse ? 40 : 10) * SECOND;
  if (car.charge) return car.cable?.type === 'dc' ? 30 * SECOND : (coarse ? 10 : 2) * MINUTE;
  if (car.connectivity !== 'online') return 6 * HOUR;
  return isClimateOn(car) || car.sharedKw ? MINUTE : 15 * MINUTE;
}

function departureAt(car: CarState): Micros | null {
  const [errand] = car.errands;
  const fastCharging = car.charge !== null && car.cable?.type === 'dc';
  if (!errand || car.trip || fastCharging || car.connectivity === 'offline') return null;
  const lastBusy = Math.max(car.parkedAt, car.truth.charges.at(-1)?.to ?? 0);
  return Math.max(errand.at, lastBusy + SHORTEST_STOP);
}

function isBusy(car: CarState): boolean {
  return (
    Boolean(car.trip || car.charge || car.sharedKw) ||
    isSentryOn(car) ||
    isClimateOn(car) ||
    car.update?.status === 'downloading'
  );
}

function sleepAt(car: CarState): Micros | null {
  return car.connectivity === 'online' && !isBusy(car) ? car.awakeUntil : null;
}

/** A car that is installing an update attends to it afterwards. */
function scheduleDueAt(car: CarState): Micros | null {
  return car.connectivity === 'offline' ? null : (car.scheduleDueAt ?? null);
}

export function nextStepAt(car: CarState, coarse: boolean): Micros {
  const events = [
    car.wakeAt,
    car.leaveAt,
    departureAt(car),
    updateDueAt(car),
    sleepAt(car),
    scheduleDueAt(car),
  ];
  const soonest = Math.min(
    car.planAt,
    car.steppedAt + stepLength(car, coarse),
    ...events.filter((at) => at !== null),
  );
  return Math.max(car.now, soonest);
}

function parkedLoads(car: CarState): [Cause, kw: number][] {
  if (car.connectivity === 'asleep') return [['standby', ASLEEP_KW]];
  const awakeFor = isClimateOn(car) ? 'climate' : 'standby';
  return [
    isSentryOn(car) ? ['sentry', SENTRY_KW] : [awakeFor, AWAKE_KW],
    // On a cable, the mains run the cabin.
    ['climate', car.cable ? 0 : climateKw(car)],
    ['exported', car.sharedKw ?? 0],
  ];
}

/** Works out the time since the last step. */
export function catchUp(car: CarState): void {
  const span = car.now - car.steppedAt;
  if (span === 0) return;
  car.steppedAt = car.now;
  if (isBusy(car)) stayAwake(car);
  if (car.trip) stepTrip(car, car.trip, span / SECOND);
  else if (car.charge) stepCharge(car, span / HOUR);
  else for (const [cause, kw] of parkedLoads(car)) drain(car, (kw * span) / HOUR, cause);
  // Or the first record after a wake would hold the gauges of hours before.
  if (car.connectivity === 'asleep') reportBattery(car);
  stepMedia(car, span / SECOND);
  stepTemperatures(car, span / HOUR);
}

export function reportPower(car: CarState): void {
  if (!car.trip && !car.charge) car.drawKw = parkedLoads(car).reduce((sum, [, kw]) => sum + kw, 0);
  reportBattery(car);
  reportSchedules(car);
}

export function step(car: CarState): void {
  const isDue = (at: Micros | null): boolean => at !== null && at <= car.now;
  catchUp(car);
  if (isDue(car.planAt)) {
    leakAir(car);
    planDay(car);
  }
  if (isDue(car.wakeAt)) wakeUp(car);
  if (isDue(car.leaveAt)) walkAway(car);
  if (isDue(updateDueAt(car))) advanceUpdate(car);
  if (isDue(scheduleDueAt(car))) followSchedules(car);
  if (isDue(departureAt(car))) {
    const errand = car.errands.shift();
    if (errand && errand.to !== car.place) depart(car, routeTo(car.wayOut, errand.to), errand.to);
  }
  if (!car.trip && car.level < COMFORT_RESERVE) {
    sharePower(car, 0);
    report(car, {
      ...climate(false),
      SentryMode: 'SentryModeStateOff',
      ClimateKeeperMode: 'ClimateKeeperModeStateOff',
    });
  }
  if (isDue(sleepAt(car))) setConnectivity(car, 'asleep');
  reportPower(car);
}

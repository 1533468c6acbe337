import { HOUR, MINUTE, type Micros } from '../time.js';
import { type Calibration, type StoredEnergy, storedEnergy } from './battery.js';
import { THROTTLE } from './car.js';
import { type Counter, claimedWh, counterGain } from './counter.js';
import { mean, total } from './integral.js';
import type { ChargeRecord } from './records.js';
import { rounded, type Snapshot, seconds } from './snapshot.js';
import type { Charge } from './state.js';

/** The most that each kind of charger gives. It bounds the counters when the real power is unknown. */
export const MAX_AC_W = 25_000;
export const MAX_DC_W = 500_000;
/** A lower peak was only the ramp at the start. */
const MIN_KNOWN_W = 1_000;
const LONG_SILENCE: Micros = 15 * MINUTE;
/** Two measures of one energy agree if the smaller is at least this share of the larger. */
const AGREEMENT = 0.7;
/** The same for EnergyRemaining, which needs no assumed capacity. */
const CLOSE_AGREEMENT = 0.9;
/** What a rounded level can be off by. */
const GAUGE_ERROR_WH = 1_000;
const MIN_CHARGE_WH = 10;
/** Less is noise, when the car did not say that it charged or its pack current denied it. */
const MIN_DOUBTFUL_CHARGE_WH = 100;

export function chargerType(charge: Charge): ChargeRecord['charger_type'] {
  if (charge.sawFastCharger || charge.peakW > MAX_AC_W) return 'dc';
  if (charge.sawAc) return 'ac';
  if (charge.sawDc) return 'dc';
  return claimedWh(charge.drawn) > 0 ? 'ac' : null;
}

function clearlyLess(wh: number, thanWh: number, agreement = AGREEMENT): boolean {
  return wh < thanWh * agreement && thanWh - wh > GAUGE_ERROR_WH;
}

function countedWh(charge: Charge, counter: Counter, stored: StoredEnergy | null): number | null {
  const acrossSilence = counter.doubtedSpan > LONG_SILENCE;
  // While no current enters the pack, a jump stands for nothing at all.
  if (charge.pack === 'idle' && !acrossSilence) return counterGain(counter, 0);
  // During a long silence the power may have risen unseen, which the battery's gauges then bear out.
  const borneOut = acrossSilence && stored !== null && !clearlyLess(stored.wh, claimedWh(counter));
  const ceilingW = chargerType(charge) === 'ac' ? MAX_AC_W : MAX_DC_W;
  return counterGain(counter, borneOut || charge.peakW < MIN_KNOWN_W ? ceilingW : charge.peakW);
}

type Energy = { wh: number | null; source: ChargeRecord['energy_source'] };

function estimate(charge: Charge, stored: StoredEnergy | null): Energy {
  const powerWh = total(charge.packPower);
  const gauged: Energy = stored
    ? { wh: Math.max(0, stored.wh), source: stored.source }
    : { wh: null, source: null };
  if (powerWh === null) return gauged;
  if (charge.pack === 'idle' && !charge.declared) return { wh: powerWh, source: 'power' };
  // The last power holds through a silence, long after the real charge may have stopped.
  const preferGauge =
    stored?.source === 'energy_remaining' || (stored?.wh && clearlyLess(stored.wh, powerWh));
  return preferGauge ? gauged : { wh: powerWh, source: 'power' };
}

/** The counter is overruled only when the power and the gauges, where known, both say that it stuck. */
function isStuck(charge: Charge, counted: number, stored: StoredEnergy | null): boolean {
  const powerWh = total(charge.packPower);
  if (!stored) return counted === 0 && (powerWh ?? 0) >= MIN_DOUBTFUL_CHARGE_WH;
  const leastWh = Math.min(stored.wh, powerWh ?? stored.wh);
  if (counted === 0) return leastWh >= MIN_DOUBTFUL_CHARGE_WH;
  return clearlyLess(counted, leastWh, stored.source === 'energy_remaining' ? CLOSE_AGREEMENT : AGREEMENT);
}

function energyAdded(charge: Charge, stored: StoredEnergy | null): Energy {
  const counted = countedWh(charge, charge.added, stored);
  if (counted === null || isStuck(charge, counted, stored)) return estimate(charge, stored);
  return { wh: counted, source: 'counter' };
}

function energyDrawn(charge: Charge, stored: StoredEnergy | null, addedWh: number | null): number | null {
  if (chargerType(charge) !== 'ac') return null;
  const counted = countedWh(charge, charge.drawn, stored);
  if (counted) return counted;
  const powerWh = total(charge.acPower);
  if (powerWh === null || addedWh === null) return powerWh;
  return powerWh >= addedWh && !clearlyLess(addedWh, powerWh) ? powerWh : null;
}

/** Of a charge that the car neither announced nor gave a power for, the counter's mean pace is all that is known. */
function peakOf({ peakW, declared, added, drawn, startedAt }: Charge): number {
  if (peakW || declared) return peakW;
  const counter = claimedWh(drawn) > 0 ? drawn : added;
  const span = counter.changedAt - startedAt;
  const watts = span >= THROTTLE ? (claimedWh(counter) * HOUR) / span : 0;
  return watts > 0 && watts <= MAX_DC_W ? watts : 0;
}

type ChargeEnds = Pick<
  ChargeRecord,
  | 'start_battery_level'
  | 'end_battery_level'
  | 'start_range_m'
  | 'end_range_m'
  | 'odometer_m'
  | 'latitude'
  | 'longitude'
>;

export function chargeEnds(start: Snapshot, end: Snapshot): ChargeEnds {
  return {
    start_battery_level: start.level,
    end_battery_level: end.level,
    start_range_m: rounded(start.rangeM),
    end_range_m: rounded(end.rangeM),
    odometer_m: rounded(end.odometerM),
    latitude: end.place?.latitude ?? null,
    longitude: end.place?.longitude ?? null,
  };
}

/** The charge as it stands at `until`: its end, or its last sign while it is open. */
export function chargeRecord(charge: Charge, until: Micros, calibration: Calibration): ChargeRecord {
  const stored = storedEnergy(charge.start, charge.end, calibration);
  const added = energyAdded(charge, stored);
  const peakW = peakOf(charge);
  return {
    kind: 'charge',
    started_at: charge.startedAt,
    ended_at: charge.endedAt,
    duration_s: seconds(charge.startedAt, until),
    energy_added_wh: rounded(added.wh),
    energy_drawn_wh: rounded(energyDrawn(charge, stored, added.wh)),
    energy_source: added.source,
    inferred: false,
    max_power_w: rounded(peakW || null),
    charger_type: chargerType(charge) ?? (peakW > MAX_AC_W ? 'dc' : null),
    ...chargeEnds(charge.start, charge.end),
    outside_temp_avg_c: rounded(mean(charge.outsideTemp)),
  };
}

export function isRealCharge(charge: Charge, { energy_added_wh: addedWh }: ChargeRecord): boolean {
  if (addedWh === null) return charge.pack !== 'idle';
  const doubtful = !charge.declared || charge.pack === 'idle';
  return addedWh >= (doubtful ? MIN_DOUBTFUL_CHARGE_WH : MIN_CHARGE_WH);
}

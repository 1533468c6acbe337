import { distanceBetween } from '../geometry.js';
import type { Reading } from '../motion/index.js';
import type { Coordinates } from '../signals/types.js';
import { type Micros, SECOND } from '../time.js';
import { batteryLevel, type Car } from './car.js';
import type { GapRecord } from './records.js';

/** The car at one end of a record. */
export type Snapshot = {
  odometerM: number | null;
  place: Coordinates | null;
  level: number | null;
  energyWh: number | null;
  rangeM: number | null;
};

/** With `after`, values that have not been heard since then are unknown. */
export function snapshot(car: Car, after: Micros = Number.NEGATIVE_INFINITY): Snapshot {
  const known = <T>(reading: Reading<T> | null): T | null =>
    reading && reading.at > after ? reading.value : null;
  return {
    odometerM: known(car.odometer),
    place: known(car.place),
    level: known(batteryLevel(car)),
    // A gauge that has lost its reading says 0.
    energyWh: known(car.energy) || null,
    rangeM: known(car.range),
  };
}

/** `base`, with the battery as it is in `battery`. */
export function withBattery(base: Snapshot, battery: Snapshot): Snapshot {
  return { ...base, level: battery.level, energyWh: battery.energyWh, rangeM: battery.rangeM };
}

/** `base`, with what it lacks taken from `later`. The odometer has rules of its own. */
export function completed(base: Snapshot, later: Snapshot): Snapshot {
  return {
    odometerM: base.odometerM,
    place: base.place ?? later.place,
    level: base.level ?? later.level,
    energyWh: base.energyWh ?? later.energyWh,
    rangeM: base.rangeM ?? later.rangeM,
  };
}

/** A car that has gone no further than this may still be at the same charger. */
export const AT_CHARGER_M = 200;

/** Over `metres` by the odometer. The fixes of a standing car wander, so they must show more. */
export function movedFrom(from: Snapshot, { odometer, place }: Car, metres: number): boolean {
  if ((rise(from.odometerM, odometer?.value ?? null) ?? 0) > metres) return true;
  return from.place !== null && place !== null && distanceBetween(from.place, place.value) > AT_CHARGER_M;
}

export function rise(from: number | null, to: number | null): number | null {
  return from === null || to === null ? null : to - from;
}

/** To three decimals, which hides the noise of floating point. */
export function rounded(value: number): number;
export function rounded(value: number | null): number | null;
export function rounded(value: number | null): number | null {
  return value === null ? null : Math.round(value * 1000) / 1000 + 0;
}

export function seconds(from: Micros, to: Micros): number {
  return rounded((to - from) / SECOND);
}

type Ends = Omit<GapRecord, 'kind' | 'started_at' | 'ended_at' | 'distance_m'>;

export function ends(start: Snapshot, end: Snapshot): Ends {
  return {
    start_odometer_m: rounded(start.odometerM),
    end_odometer_m: rounded(end.odometerM),
    start_latitude: start.place?.latitude ?? null,
    start_longitude: start.place?.longitude ?? null,
    end_latitude: end.place?.latitude ?? null,
    end_longitude: end.place?.longitude ?? null,
    start_battery_level: start.level,
    end_battery_level: end.level,
  };
}

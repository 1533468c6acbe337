import { distanceBetween } from '../../../src/domain/geometry.js';
import { formatTimestamp, type Micros, SECOND } from '../../../src/domain/time.js';
import type { ChargeRecord, DriveRecord } from '../../../src/domain/timeline/index.js';
import { chargeBounds, driveBounds, type Precision } from './bounds.js';

export interface History {
  drives: DriveRecord[];
  charges: ChargeRecord[];
  gaps: unknown[];
}

type Maybe = number | null;
type Figures = Record<string, number>;

/** An unknown value is within no bound. */
const apart = (a: Maybe, b: Maybe): number => (a === null || b === null ? Infinity : Math.abs(a - b));

function metresApart(...[a, b]: [Maybe, Maybe][]): number {
  const [from, to] = [a, b].map((at) => ({
    latitude: at?.[0] ?? Number.NaN,
    longitude: at?.[1] ?? Number.NaN,
  }));
  return from && to ? distanceBetween(from, to) : Infinity;
}

function inBoth(a: DriveRecord | ChargeRecord, b: DriveRecord | ChargeRecord) {
  return {
    start_s: apart(a.started_at, b.started_at) / SECOND,
    end_s: apart(a.ended_at, b.ended_at) / SECOND,
    start_level: apart(a.start_battery_level, b.start_battery_level),
    end_level: apart(a.end_battery_level, b.end_battery_level),
  };
}

function driveDifferences(a: DriveRecord, b: DriveRecord): ReturnType<typeof driveBounds> {
  return {
    ...inBoth(a, b),
    distance_m: apart(a.distance_m, b.distance_m),
    start_place_m: metresApart([a.start_latitude, a.start_longitude], [b.start_latitude, b.start_longitude]),
    end_place_m: metresApart([a.end_latitude, a.end_longitude], [b.end_latitude, b.end_longitude]),
    used_wh: apart(a.energy_used_wh, b.energy_used_wh),
  };
}

function chargeDifferences(a: ChargeRecord, b: ChargeRecord): ReturnType<typeof chargeBounds> {
  return {
    ...inBoth(a, b),
    place_m: metresApart([a.latitude, a.longitude], [b.latitude, b.longitude]),
    added_wh: apart(a.energy_added_wh, b.energy_added_wh),
    peak_w: apart(a.max_power_w, b.max_power_w),
  };
}

/** What must be equal: how many records there are, and the kind of each charge. */
export function outline({ drives, charges, gaps }: History) {
  return {
    drives: drives.length,
    charges: charges.map(({ inferred, charger_type }) => (inferred ? 'inferred' : charger_type)),
    gaps: gaps.length,
  };
}

/** Pairs the records in order. Gives each figure beyond its bound, and the largest difference in each. */
export function compare(streamed: History, imported: History, precision: Precision) {
  const misses: string[] = [];
  const largest: Figures = {};
  const check = (kind: string, at: Micros, differences: Figures, bounds: Figures): void => {
    for (const [figure, difference] of Object.entries(differences)) {
      const [name, bound] = [`${kind} ${figure}`, bounds[figure] ?? 0];
      largest[name] = Math.max(largest[name] ?? 0, Number(difference.toFixed(1)));
      if (difference <= bound) continue;
      misses.push(`${name} at ${formatTimestamp(at)}: ${difference.toFixed(1)} > ${bound.toFixed(1)}`);
    }
  };
  for (const [index, drive] of streamed.drives.entries()) {
    const other = imported.drives[index];
    const bounds = driveBounds(precision, drive.energy_used_wh ?? 0);
    if (other) check('drive', drive.started_at, driveDifferences(drive, other), bounds);
  }
  for (const [index, charge] of streamed.charges.entries()) {
    const other = imported.charges[index];
    const bounds = chargeBounds(precision, charge.max_power_w ?? 0, charge.charger_type === 'dc');
    if (other) check('charge', charge.started_at, chargeDifferences(charge, other), bounds);
  }
  return { misses, largest };
}

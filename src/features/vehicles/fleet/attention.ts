import { isObject } from '../../../domain/signals/json.js';
import { heldIn } from '../../../domain/signals/readings.js';
import type { FieldName } from '../../../domain/signals/types.js';
import { DAY, MINUTE, type Micros } from '../../../domain/time.js';
import type { LiveValues } from '../../../signals/index.js';
import { ATTENTION_REASONS, type AttentionReason, type Vehicle } from './schema.js';

const LOW_BATTERY_PERCENT = 20;
/** A car may well sleep through a weekend. */
const SILENT_AFTER: Micros = 3 * DAY;
const UNLOCKED_FOR: Micros = 30 * MINUTE;

/** For each reason that holds, or will if nothing is heard: from when. */
export type Concerns = [reason: AttentionReason, from: Micros][];

export function concernsOf(car: Vehicle, live: LiveValues): Concerns {
  const warns = (field: FieldName): boolean => {
    const tyres = heldIn(live, field);
    return isObject(tyres) && Object.values(tyres).includes(true);
  };
  const isLeft =
    car.state !== 'driving' &&
    heldIn(live, 'Locked') === false &&
    heldIn(live, 'DriverSeatOccupied') !== true;
  const leftAt = Math.max(
    ...['Locked', 'Gear', 'DriverSeatOccupied'].map((field) => live.get(field)?.ts ?? 0),
  );
  const isLow = car.battery_level !== null && Math.round(car.battery_level) < LOW_BATTERY_PERCENT;
  const from: Record<AttentionReason, Micros | false> = {
    low_battery: isLow && car.state !== 'charging' && 0,
    tire_pressure: (warns('TpmsHardWarnings') || warns('TpmsSoftWarnings')) && 0,
    no_power: heldIn(live, 'DetailedChargeState') === 'NoPower' && 0,
    unlocked: isLeft && leftAt + UNLOCKED_FOR,
    silent: Date.parse(car.last_seen_at ?? car.created_at) * 1000 + SILENT_AFTER,
    unavailable: car.healthy === false && 0,
  };
  return ATTENTION_REASONS.flatMap(
    (reason): Concerns => (from[reason] === false ? [] : [[reason, from[reason]]]),
  );
}

/** The most pressing first. */
export function reasonsAt(concerns: Concerns, now: Micros): AttentionReason[] {
  return concerns.filter(([, from]) => from <= now).map(([reason]) => reason);
}

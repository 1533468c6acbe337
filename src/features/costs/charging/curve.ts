import { AC_POWER_FIELDS, acPowerOf } from '../../../domain/signals/mains.js';
import { asNumber } from '../../../domain/signals/readings.js';
import type { FieldName, Values } from '../../../domain/signals/types.js';
import {
  counterFlows,
  type Flow,
  finest,
  type Point,
  powerFlows,
  shapedBy,
  whOf,
} from '../../../domain/tariffs/curve.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import { LATE_FIRST_READING } from '../../../domain/timeline/index.js';
import { framesBetween, type SignalLog } from '../../../signals/index.js';

/** A counter that stood still for longer than this before the end may have been read again only after it. */
const SILENT_TAIL: Micros = 2 * MINUTE;

/** When the energy of a charge flowed. Empty if the log does not tell. */
export async function readCurve(
  log: SignalLog,
  vehicleId: number,
  type: 'ac' | 'dc' | null,
  { from, to, wh }: { from: Micros; to: Micros; wh: number | null },
): Promise<Flow[]> {
  const points = async (anchors: readonly FieldName[], read: (values: Values) => number | null) => {
    const frames = await framesBetween(log, vehicleId, { anchors, carried: [] }, { from, to: to + 1 });
    return frames.flatMap(({ ts, values }): Point[] => {
      const value = read(values);
      return value === null ? [] : [{ ts, value }];
    });
  };
  const counted = async (field: FieldName): Promise<Flow[]> => {
    const series = await points([field], (values) => asNumber(values[field]));
    const last = series.at(-1);
    if (last && to - last.ts > SILENT_TAIL) {
      const later = await log.read(vehicleId, [field], { from: to + 1, limitPerField: 1 });
      const value = asNumber(later.get(field)?.[0]?.value);
      if (value !== null && value > last.value) series.push({ ts: to, value });
    }
    const [first, flows] = [series[0], counterFlows(series)];
    if (!first || first.ts - from <= LATE_FIRST_READING) return flows;
    // What a late first reading holds flowed before it, as far as the charge counts it.
    const before = Math.min(first.value, (wh ?? 0) - whOf(flows));
    return before > 0 ? [{ from, to: first.ts, wh: before }, ...flows] : flows;
  };

  const added = await counted('DCChargingEnergyIn');
  const isDc = type === 'dc';
  const watts = isDc
    ? await points(['DCChargingPower'], (values) => asNumber(values.DCChargingPower))
    : await points(AC_POWER_FIELDS, acPowerOf);
  const power = powerFlows(watts, to);
  const best = finest(isDc ? [added, power] : [await counted('ACChargingEnergyIn'), power, added], wh);
  return best === power ? power : shapedBy(best, power);
}

import { type LocalDate, localDate } from '../../domain/calendar.js';
import { DAY, formatTimestamp, type Micros, toMicros } from '../../domain/time.js';
import type { LiveValues } from '../../signals/index.js';
import type { UserSettings } from '../accounts/index.js';
import { findRows } from '../history/index.js';
import type { Needs } from './needs.js';

export type CarNeeds = Needs<'db' | 'clock' | 'live' | 'settings' | 'geofences'>;

export function odometerIn(values: LiveValues): number | null {
  const value = values.get('Odometer')?.value;
  return typeof value === 'number' ? value : null;
}

/** A car as it is now. Its days are its owner's, so that all who see it agree on what is due. */
export async function carNow(
  { clock, live, settings, geofences }: CarNeeds,
  vehicleId: number,
): Promise<{ settings: UserSettings; today: LocalDate; odometer: number | null; heardAt: Micros }> {
  const own = await settings.of(await geofences.ownerOf(vehicleId));
  const values = await live.of(vehicleId);
  return {
    settings: own,
    today: localDate(clock.now(), own.timezone),
    odometer: odometerIn(values),
    heardAt: Math.min(clock.now(), Math.max(0, ...[...values.values()].map(({ ts }) => ts))),
  };
}

/** The odometer at a past time, to within a day's driving. Null where the history does not tell. */
export async function odometerAt(
  { db }: Needs<'db'>,
  vehicle_id: number,
  time: Micros,
): Promise<number | null> {
  const at = formatTimestamp(time);
  const before = { vehicle_id, started_at: { $lt: at }, end_odometer_m: { $ne: null } };
  const [drive] = await findRows(db, 'drive', before, { limit: 1, order: 'desc' });
  const [gap] = await findRows(db, 'gap', before, { limit: 1, order: 'desc' });
  if (gap && (!drive || toMicros(gap.started_at) > toMicros(drive.started_at)))
    return toMicros(gap.ended_at) <= time + DAY ? gap.end_odometer_m : null;
  if (drive) return drive.end_odometer_m;
  const thatDay = { vehicle_id, started_at: { $gte: at, $lt: formatTimestamp(time + DAY) } };
  return (await findRows(db, 'drive', thatDay, { limit: 1 }))[0]?.start_odometer_m ?? null;
}

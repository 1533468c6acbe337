import { isFresh, type SolarReading } from '../../../domain/planning/solar.js';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { GeofenceEntity } from '../../places/index.js';
import { SolarMeterEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { wakePlansAt } from '../runs/wake.js';

/** A meter may report every second. A reading this soon after the stored one, and this like it, is no news. */
const REPEAT_WITHIN: Micros = 15 * SECOND;
const SAME_WITHIN_W = 100;

/** The newest reading of a place's meter, however old. */
export async function readingAt({ db }: Needs<'db'>, geofenceId: number): Promise<SolarReading | null> {
  const row = await db.em().findOne(SolarMeterEntity, { geofence_id: geofenceId });
  return row && { exportW: row.export_power_w, at: toMicros(row.read_at) };
}

/** Gives the reading that now stands, or null when there is no such place. */
export async function storeReading(
  needs: Needs<'db' | 'queue'>,
  geofenceId: number,
  reading: SolarReading,
): Promise<SolarReading | null> {
  const last = await readingAt(needs, geofenceId);
  if (
    last &&
    reading.at - last.at < REPEAT_WITHIN &&
    Math.abs(reading.exportW - last.exportW) < SAME_WITHIN_W
  )
    return last;
  return needs.db.transaction(async (tx) => {
    if (!last && !(await tx.em().count(GeofenceEntity, geofenceId))) return null;
    await tx.em().upsert(SolarMeterEntity, {
      geofence_id: geofenceId,
      export_power_w: reading.exportW,
      read_at: formatTimestamp(reading.at),
    });
    // While readings keep coming, a run looks by itself.
    if (!isFresh(last, reading.at)) await wakePlansAt(needs, tx, geofenceId);
    return reading;
  });
}

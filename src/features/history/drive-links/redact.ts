import { randomInt } from 'node:crypto';
import { localDate } from '../../../domain/calendar.js';
import { lengthOf, missingZones, visibleRuns } from '../../../domain/hidden-zones.js';
import type { Coordinates } from '../../../domain/signals/types.js';
import { thin } from '../../../domain/thinning.js';
import { SECOND, toMicros } from '../../../domain/time.js';
import { holdLock, type Sql } from '../../../platform/database/index.js';
import { type SignalLog, VehicleEntity } from '../../../signals/index.js';
import { routeOf } from '../drives/readings.js';
import { HiddenZoneEntity } from '../entities.js';
import type { Drive } from '../timeline/schema.js';
import type { SharedDrive } from './schema.js';

const MAX_POINTS = 2000;
const ZONES_LOCK = 0x7a6f6e65;
const secretRandom = (): number => randomInt(2 ** 32) / 2 ** 32;

/** An owner's cars park at the same places, so they use each other's zones. */
function zonesHiding(db: Sql, vehicle_id: number, ends: Coordinates[]): Promise<Coordinates[]> {
  return db.transaction(async (tx) => {
    await holdLock(tx, ZONES_LOCK);
    const em = tx.em();
    const { owner_id } = await em.findOneOrFail(VehicleEntity, vehicle_id);
    const known = await em.find(HiddenZoneEntity, { vehicle: { owner_id } });
    const added = missingZones(known, ends, secretRandom);
    for (const { latitude, longitude } of added)
      await em.insert(HiddenZoneEntity, { vehicle_id, latitude, longitude });
    return [...known, ...added];
  });
}

/** What the public may see. No total of the whole drive is in it: it would give away the hidden length. */
export async function redact(db: Sql, log: SignalLog, drive: Drive, timeZone: string): Promise<SharedDrive> {
  const route = await routeOf(log, drive);
  const ends = [
    { latitude: drive.start_latitude, longitude: drive.start_longitude },
    { latitude: drive.end_latitude, longitude: drive.end_longitude },
    ...route.slice(0, 1),
    ...route.slice(-1),
  ].filter((end): end is Coordinates => end.latitude !== null && end.longitude !== null);
  const runs = visibleRuns(route, await zonesHiding(db, drive.vehicle_id, ends));
  const shown = runs.flat().map((point) => ({ ...point, ts: toMicros(point.timestamp) }));
  const [first, last] = [shown[0], shown.at(-1)];
  const elapsed = (time: string): number => (toMicros(time) - toMicros(first?.timestamp ?? time)) / SECOND;
  const speeds = shown.flatMap(({ speed_mps }) => speed_mps ?? []);
  return {
    date: localDate(toMicros(drive.started_at), timeZone),
    distance_m: first ? Math.round(runs.reduce((sum, run) => sum + lengthOf(run), 0)) : null,
    duration_s: last ? elapsed(last.timestamp) : null,
    max_speed_mps: speeds.length > 0 ? speeds.reduce((a, b) => Math.max(a, b)) : null,
    start_battery_level: first?.battery_level ?? null,
    end_battery_level: last?.battery_level ?? null,
    route: thin(shown, MAX_POINTS, ({ speed_mps }) => speed_mps).map(
      ({ latitude, longitude, timestamp, speed_mps, power_w, elevation_m }) => ({
        latitude,
        longitude,
        elapsed_s: elapsed(timestamp),
        speed_mps,
        power_w,
        elevation_m,
      }),
    ),
  };
}

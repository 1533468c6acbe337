import { z } from 'zod';
import { clusterStops } from '../../../domain/stops.js';
import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  Id,
  listOrder,
  type PageInput,
  type Period,
  readPage,
  rowsInWindow,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import type { FleetFilter } from '../../accounts/index.js';
import { stopSpots } from './names.sql.js';

export const StopCluster = z
  .object({
    name: z.string().nullable().describe('Of its busiest spot. Null far from any town'),
    geofence_id: Id.nullable(),
    latitude: z.number().describe('Of the middle of its stops'),
    longitude: z.number(),
    radius: z.number().describe('Metres. A geofence of this size holds all its stops'),
    visit_count: z.int().describe('Drives that ended here'),
    last_visited: Timestamp,
  })
  .meta({ id: 'StopCluster', description: 'Stops that lie within a short walk of each other' });

/** The first says when the ranking was made, so that a later drive moves no place. */
const RANKING = listOrder('stop clusters', {
  newest_drive: 'int desc',
  visit_count: 'int desc',
  first_drive: 'int desc',
});

export function stopClusters(
  db: Sql,
  ctx: CallContext,
  query: PageInput & Period & FleetFilter,
): Promise<z.infer<typeof StopCluster>[]> {
  const vehicleIds = visibleVehicleIds(ctx.caller, query.vehicle_id);
  let total = 0;
  return readPage(ctx, RANKING, query, {
    async rows(window) {
      const pinned = window.after && Number(window.after.newest_drive);
      const all = await stopSpots(db, vehicleIds, query, pinned);
      const newest_drive = pinned ?? all.reduce((newest, spot) => Math.max(newest, spot.last_drive), 0);
      const clusters = clusterStops(all).map(({ spots, ...circle }) => ({
        ...spots[0],
        ...circle,
        newest_drive,
        last_visited: spots
          .map((spot) => spot.last_visited)
          .reduce((a, b) => (toMicros(a) > toMicros(b) ? a : b)),
      }));
      total = clusters.length;
      return rowsInWindow(window, clusters);
    },
    count: async () => total,
  });
}

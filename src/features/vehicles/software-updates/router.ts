import { z } from 'zod';
import { updatesFrom, type VersionChange } from '../../../domain/software-updates.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  can,
  Id,
  paging,
  period,
  periodInMicros,
  procedure,
  router,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';

const SoftwareUpdate = z
  .object({
    id: z.int().describe('The start in microseconds'),
    vehicle_id: Id,
    version: z.string(),
    previous_version: z.string().nullable(),
    status: z.enum(['available', 'installed', 'skipped']).meta({ id: 'SoftwareUpdateStatus' }),
    started_at: Timestamp.describe('When the car first named this version'),
    completed_at: Timestamp.nullable().describe('When it first ran it. Null for the version it came with'),
  })
  .meta({ id: 'SoftwareUpdate' });

export const softwareUpdatesRouter = router({
  list: procedure({
    tag: 'Software Updates',
    summary: 'List software updates, newest first',
    route: 'GET /software-updates',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'softwareUpdates', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...paging(), ...period }))
    .output(z.array(SoftwareUpdate))
    .query(async ({ ctx, input }) => {
      const { from = 0, to = Infinity } = periodInMicros(input);
      const vehicles = await ctx.services.db.query<{ vehicle_id: number; changes: VersionChange[] }>(
        // Each installed version is an update, so a page needs no more than that many, and two for context.
        `select vehicle_id, jsonb_agg(change order by ts, field desc) as changes from vehicles, lateral (
           select * from software_changes where vehicle_id = vehicles.id and ts >= coalesce((
             select ts from software_changes where vehicle_id = vehicles.id and field = 'Version' and ts < $2
             order by ts desc offset $3 limit 1), 0)) change
         where $1::integer[] is null or vehicles.id = any($1) group by vehicle_id order by vehicle_id`,
        [
          visibleVehicleIds(ctx.caller, input.vehicle_id),
          Math.min(to, Number.MAX_SAFE_INTEGER),
          input.offset + input.limit + 2,
        ],
      );
      return vehicles
        .flatMap(({ vehicle_id, changes }) =>
          updatesFrom(changes)
            .reverse()
            .map((update) => ({ vehicle_id, ...update })),
        )
        .filter(({ startedAt }) => startedAt >= from && startedAt < to)
        .sort((a, b) => b.startedAt - a.startedAt)
        .slice(input.offset, input.offset + input.limit)
        .map(({ previous, startedAt, completedAt, ...update }) => ({
          ...update,
          id: startedAt,
          previous_version: previous,
          started_at: formatTimestamp(startedAt),
          completed_at: completedAt === null ? null : formatTimestamp(completedAt),
        }));
    }),
});

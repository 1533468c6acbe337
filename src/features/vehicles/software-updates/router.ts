import { z } from 'zod';
import { updatesFrom } from '../../../domain/software-updates.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  can,
  Id,
  type Procedures,
  paging,
  period,
  periodInMicros,
  procedure,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { recentChanges } from './changes.sql.js';

const SoftwareUpdate = z
  .object({
    id: z.int().describe('The start in microseconds'),
    vehicle_id: Id,
    version: z.string(),
    previous_version: z.string().nullable(),
    status: z
      .enum(['available', 'installed', 'skipped'])
      .meta({
        id: 'SoftwareUpdateStatus',
        description: 'What became of a software version that a car was offered',
      }),
    started_at: Timestamp.describe('When the car first named this version'),
    completed_at: Timestamp.nullable().describe('When it first ran it. Null for the version it came with'),
  })
  .meta({ id: 'SoftwareUpdate', description: 'A software version that a vehicle was offered or installed' });

export const softwareUpdatesRouter = ({ db }: Needs<'db'>): Procedures => ({
  list: procedure({
    tag: 'Software Updates',
    summary: 'List software updates, newest first',
    route: 'GET /software-updates',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'softwareUpdates', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...paging(), ...period }))
    .output(z.array(SoftwareUpdate))
    .query(async ({ ctx, input: query }) => {
      const vehicleIds = visibleVehicleIds(ctx.caller, query.vehicle_id);
      const { from = 0, to = Infinity } = periodInMicros(query);
      return (await recentChanges(db, { vehicleIds, to, count: query.offset + query.limit }))
        .flatMap(({ vehicle_id, changes }) =>
          updatesFrom(changes)
            .reverse()
            .map((update) => ({ vehicle_id, ...update })),
        )
        .filter(({ startedAt }) => startedAt >= from && startedAt < to)
        .sort((a, b) => b.startedAt - a.startedAt)
        .slice(query.offset, query.offset + query.limit)
        .map(({ previous, startedAt, completedAt, ...update }) => ({
          ...update,
          id: startedAt,
          previous_version: previous,
          started_at: formatTimestamp(startedAt),
          completed_at: completedAt === null ? null : formatTimestamp(completedAt),
        }));
    }),
});

import { z } from 'zod';
import { groupBy } from '../../../domain/group-by.js';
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
import { SoftwareChangeEntity } from '../entities.js';
import type { Needs } from '../needs.js';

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
      // They follow from the changes of version, of which a car has a few dozen a year.
      const vehicleIds = visibleVehicleIds(ctx.caller, query.vehicle_id);
      const { from = 0, to = Infinity } = periodInMicros(query);
      const where = vehicleIds ? { vehicle_id: vehicleIds } : {};
      const changes = db.em().qb(SoftwareChangeEntity).select('*').where(where);
      const rows = await changes
        .orderBy({ vehicle_id: 'asc', ts: 'asc', field: 'desc' })
        .execute('all', false);
      // Making entities would cost more than the rest, and without them a bigint comes as text.
      for (const row of rows) row.ts = Number(row.ts);
      return [...groupBy(rows, ({ vehicle_id }) => vehicle_id)]
        .flatMap(([vehicle_id, own]) =>
          updatesFrom(own)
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

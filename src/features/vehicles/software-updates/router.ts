import { z } from 'zod';
import { type Update, updatesFrom } from '../../../domain/software-updates.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  can,
  cursorPaging,
  endingBy,
  Id,
  listOrder,
  type Procedures,
  period,
  periodInMicros,
  procedure,
  readPage,
  rowsInWindow,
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
    status: z.enum(['available', 'installed', 'skipped']).meta({
      id: 'SoftwareUpdateStatus',
      description: 'What became of a software version that a car was offered',
    }),
    started_at: Timestamp.describe('When the car first named this version'),
    completed_at: Timestamp.nullable().describe('When it first ran it. Null for the version it came with'),
  })
  .meta({ id: 'SoftwareUpdate', description: 'A software version that a vehicle was offered or installed' });
export type SoftwareUpdate = z.infer<typeof SoftwareUpdate>;

/** 1 for an update that began as an offer, which follows what the car was running at that same time. */
const offered = ({ status, startedAt, completedAt }: Update): number =>
  Number(status !== 'installed' || (completedAt ?? startedAt) > startedAt);

const ORDER = listOrder('software updates', {
  startedAt: 'int desc',
  vehicle_id: 'int asc',
  offered: 'int desc',
  version: 'text desc',
});

export const softwareUpdatesRouter = ({ db }: Needs<'db'>): Procedures => ({
  list: procedure({
    tag: 'Software Updates',
    summary: 'List software updates, newest first',
    route: 'GET /software-updates',
    paged: true,
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'softwareUpdates', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period }))
    .output(z.array(SoftwareUpdate))
    .query(async ({ ctx, input: query }) => {
      const vehicleIds = visibleVehicleIds(ctx.caller, query.vehicle_id);
      const { from = 0, to = Infinity } = periodInMicros(query);
      const newest = async (end: number, count: number) =>
        (await recentChanges(db, { vehicleIds, to: end, count }))
          .flatMap(({ vehicle_id, changes }) =>
            updatesFrom(changes).map((update) => ({ vehicle_id, ...update, offered: offered(update) })),
          )
          .filter(({ startedAt }) => startedAt >= from && startedAt < to);
      const page = await readPage(ctx, ORDER, query, {
        rows: async (window) =>
          rowsInWindow(
            window,
            await newest(endingBy(to, window.after?.startedAt) ?? to, query.offset + query.limit + 1),
          ),
        count: async () => (await newest(to, 2 ** 31)).length,
      });
      return page.map(({ previous, startedAt, completedAt, ...update }) => ({
        ...update,
        id: startedAt,
        previous_version: previous,
        started_at: formatTimestamp(startedAt),
        completed_at: completedAt === null ? null : formatTimestamp(completedAt),
      }));
    }),
});

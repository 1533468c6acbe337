import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Points,
  type Procedures,
  period,
  procedureWith,
  TimeInput,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, vehicle } from '../../accounts/index.js';
import { Position } from '../../vehicles/index.js';
import type { Needs } from '../needs.js';
import { driveSelection } from '../records/selection.js';
import { drive, geofenceFilter } from '../resources.js';
import type { RecordReader } from '../timeline/queries.js';
import { Drive, Gap } from '../timeline/schema.js';
import { DriveDetail, detailsOf } from './details.js';
import { DriveReading, driveReadings, routeOf } from './readings.js';
import { Road, roadsOf } from './roads.js';

const procedure = procedureWith({ tag: 'Drives' });
const ByDrive = z.object({ drive_id: Id });
const Series = ByDrive.extend({ points: Points });

export const drivesRouter = (
  { signalLog }: Needs<'signalLog'>,
  drives: RecordReader<Drive>,
  gaps: RecordReader<Gap>,
): Procedures => ({
  list: procedure({
    summary: 'List drives, by default newest first',
    route: 'GET /drives',
    paged: true,
    access: can.read(...FLEET, geofenceFilter),
    relations: [
      { on: 'Geofence', field: 'drives', args: { geofence_id: 'id' } },
      {
        on: 'Trip',
        field: 'drives',
        args: { vehicle_id: 'vehicle_id', from: 'started_at', to: 'ended_at' },
        optional: ['to'],
      },
      { on: 'Group', field: 'drives', args: { group_id: 'id' } },
      { on: 'Vehicle', field: 'drives', args: { vehicle_id: 'id' } },
    ],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period, ...driveSelection }))
    .output(z.array(Drive))
    .query(({ ctx, input }) => drives.list(ctx, input)),

  page: procedure({
    deprecated: 'Use the cursors of `GET /drives`, or `drivesConnection` in GraphQL.',
    summary: "Page through a vehicle's drives by time",
    route: 'GET /vehicles/{vehicle_id}/drives',
    access: can.read(vehicle, geofenceFilter),
  })
    .input(
      z.object({
        vehicle_id: Id,
        limit: cursorPaging().limit,
        after: cursorPaging().after,
        before: TimeInput.optional().describe('The `next_before` of the previous page'),
        ...period,
        ...driveSelection,
      }),
    )
    .output(
      z
        .object({
          drives: z.array(Drive),
          next_before: Timestamp.optional().describe('Absent on the last page, and unless newest come first'),
          next: z.string().optional().describe('The `after` of the next page. Absent on the last'),
        })
        .meta({
          id: 'DrivePage',
          description: "A page of a vehicle's drives, and the time at which the next begins",
        }),
    )
    .query(async ({ ctx, input: { before, ...query } }) => {
      const to =
        before && query.to && Date.parse(query.to) < Date.parse(before) ? query.to : (before ?? query.to);
      const page = ctx.page ?? {};
      const found = await drives.list({ ...ctx, page }, { ...query, to });
      const byTime = page.next && query.sort === 'started_at' && query.order === 'desc';
      return {
        drives: found,
        next_before: byTime ? found.at(-1)?.started_at : undefined,
        next: page.next ?? undefined,
      };
    }),

  get: procedure({
    summary: 'Get a drive',
    route: 'GET /drives/{drive_id}',
    relations: [
      { field: 'drive', args: { drive_id: 'drive_id' } },
      { on: 'DriveEvent', field: 'record', args: { drive_id: 'id' } },
      { on: 'DiaryEntry', field: 'drive', args: { drive_id: 'record_id' }, when: { kind: 'drive' } },
      { on: 'RepairRecord', field: 'drive', args: { drive_id: 'id' }, when: { kind: 'drive' } },
    ],
    access: can.read(drive),
    graphql: 'drive',
  })
    .input(ByDrive)
    .output(Drive)
    .query(({ ctx, input }) => drives.get(ctx, input.drive_id)),

  positions: procedure({
    summary: "Get a drive's route, from start to end",
    route: 'GET /drives/{drive_id}/positions',
    access: can.read(drive),
    relations: [{ on: 'Drive', field: 'positions', args: { drive_id: 'id' } }],
  })
    .input(Series)
    .output(z.array(Position))
    .query(async ({ ctx, input }) => routeOf(signalLog, await drives.get(ctx, input.drive_id), input.points)),

  details: procedure({
    summary: "Get a drive's route with the state of cabin and battery, from start to end",
    route: 'GET /drives/{drive_id}/details',
    access: can.read(drive),
    relations: [{ on: 'Drive', field: 'details', args: { drive_id: 'id' } }],
  })
    .input(ByDrive)
    .output(z.array(DriveDetail))
    .query(async ({ ctx, input }) => detailsOf(signalLog, await drives.get(ctx, input.drive_id))),

  telemetry: procedure({
    summary: "Get a drive's readings, from start to end",
    route: 'GET /drives/{drive_id}/telemetry',
    access: can.read(drive),
    relations: [{ on: 'Drive', field: 'telemetry', args: { drive_id: 'id' } }],
  })
    .input(Series)
    .output(z.array(DriveReading))
    .query(async ({ ctx, input }) =>
      driveReadings(signalLog, await drives.get(ctx, input.drive_id), input.points),
    ),

  roads: procedure({
    summary: 'List the roads driven, newest drive first',
    description: 'For a map of many drives. A page costs the same however long the history is.',
    route: 'GET /roads',
    paged: true,
    access: can.read(...FLEET),
    graphql: 'roads',
    relations: [{ on: 'Vehicle', field: 'roads', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(50, 200), ...period }))
    .output(z.array(Road))
    .query(async ({ ctx, input }) => roadsOf(signalLog, await drives.list(ctx, input))),

  gaps: procedure({
    summary: 'List the distance that a vehicle covered unseen',
    description: 'Drives, gaps and the `distance_correction_m` of the totals add up to the odometer.',
    route: 'GET /vehicles/{vehicle_id}/gaps',
    paged: true,
    access: can.read(vehicle),
    graphql: 'gaps',
    relations: [{ on: 'Vehicle', field: 'gaps', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ vehicle_id: Id, ...cursorPaging(), ...period }))
    .output(z.array(Gap))
    .query(({ ctx, input }) => gaps.list(ctx, input)),

  fleetGaps: procedure({
    summary: 'List the distance that any vehicle covered unseen, newest first',
    route: 'GET /gaps',
    paged: true,
    access: can.read(...FLEET),
    graphql: 'fleetGaps',
    relations: [{ on: 'Group', field: 'gaps', args: { group_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period }))
    .output(z.array(Gap))
    .query(({ ctx, input }) => gaps.list(ctx, input)),
});

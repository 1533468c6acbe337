import { z } from 'zod';
import { asNumber } from '../../../domain/signals/readings.js';
import { thin } from '../../../domain/thinning.js';
import {
  type CallContext,
  can,
  defineResource,
  Id,
  Points,
  paging,
  period,
  procedure,
  type Resource,
  router,
  TimeInput,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { type Frame, type FrameShape, framesBetween } from '../../../signals/index.js';
import { FLEET, fleetFilter, vehicle } from '../../accounts/index.js';
import { POSITION_SHAPE, Position, toPositions } from '../../vehicles/index.js';
import { rangeOf } from '../timeline/queries.js';
import { Drive, Gap } from '../timeline/schema.js';
import { listDrives, logbookFilter } from './filters.js';
import { DRIVE_READING_SHAPE, DriveReading, toDriveReading } from './readings.js';

export const drive: Resource = defineResource({
  name: 'drive',
  param: 'drive_id',
  table: 'drives',
  owner: 'vehicle',
});

const tag = 'Drives';
const ByDrive = z.object({ drive_id: Id });
const Series = ByDrive.extend({ points: Points });

async function framesOf(
  ctx: CallContext,
  input: z.infer<typeof Series>,
  shape: FrameShape,
): Promise<{ vehicleId: number; frames: Frame[] }> {
  const found = (await ctx.services.drives.get(ctx, input.drive_id)) ?? drive.missing();
  const frames = await framesBetween(ctx.services.signalLog, found.vehicle_id, shape, rangeOf(found));
  return {
    vehicleId: found.vehicle_id,
    frames: thin(frames, input.points, ({ values }) => asNumber(values.VehicleSpeed)),
  };
}

export const drivesRouter = router({
  list: procedure({
    tag,
    summary: 'List drives, newest first',
    route: 'GET /drives',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'drives', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...paging(), ...period, ...logbookFilter }))
    .output(z.array(Drive))
    .query(({ ctx, input }) => listDrives(ctx, input)),

  page: procedure({
    tag,
    summary: "Page through a vehicle's drives by time",
    route: 'GET /vehicles/{vehicle_id}/drives',
    access: can.read(vehicle),
  })
    .input(
      z.object({
        vehicle_id: Id,
        limit: paging().limit,
        before: TimeInput.optional().describe('The `next_before` of the previous page'),
        ...period,
        ...logbookFilter,
      }),
    )
    .output(
      z
        .object({
          drives: z.array(Drive),
          next_before: Timestamp.optional().describe('Absent on the last page'),
        })
        .meta({ id: 'DrivePage' }),
    )
    .query(async ({ ctx, input: { before, limit, ...query } }) => {
      const to =
        before && query.to && Date.parse(query.to) < Date.parse(before) ? query.to : (before ?? query.to);
      const found = await listDrives(ctx, { ...query, to, limit: limit + 1 });
      const next_before = found.length > limit ? found[limit - 1]?.started_at : undefined;
      return { drives: found.slice(0, limit), next_before };
    }),

  get: procedure({
    tag,
    summary: 'Get a drive',
    route: 'GET /drives/{drive_id}',
    access: can.read(drive),
    graphql: 'drive',
  })
    .input(ByDrive)
    .output(Drive)
    .query(async ({ ctx, input }) => (await ctx.services.drives.get(ctx, input.drive_id)) ?? drive.missing()),

  positions: procedure({
    tag,
    summary: "Get a drive's route, from start to end",
    route: 'GET /drives/{drive_id}/positions',
    access: can.read(drive),
    relations: [{ on: 'Drive', field: 'positions', args: { drive_id: 'id' } }],
  })
    .input(Series)
    .output(z.array(Position))
    .query(async ({ ctx, input }) => {
      const { vehicleId, frames } = await framesOf(ctx, input, POSITION_SHAPE);
      return toPositions(vehicleId, frames);
    }),

  telemetry: procedure({
    tag,
    summary: "Get a drive's readings, from start to end",
    route: 'GET /drives/{drive_id}/telemetry',
    access: can.read(drive),
    relations: [{ on: 'Drive', field: 'telemetry', args: { drive_id: 'id' } }],
  })
    .input(Series)
    .output(z.array(DriveReading))
    .query(async ({ ctx, input }) =>
      (await framesOf(ctx, input, DRIVE_READING_SHAPE)).frames.map(toDriveReading),
    ),

  gaps: procedure({
    tag,
    summary: 'List the distance that a vehicle covered unseen',
    description: 'Drives plus gaps equal the odometer.',
    route: 'GET /vehicles/{vehicle_id}/gaps',
    access: can.read(vehicle),
    graphql: 'gaps',
    relations: [{ on: 'Vehicle', field: 'gaps', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ vehicle_id: Id, ...paging(), ...period }))
    .output(z.array(Gap))
    .query(({ ctx, input }) => ctx.services.gaps.list(ctx, input)),
});

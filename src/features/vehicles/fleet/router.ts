import { z } from 'zod';
import {
  type Caller,
  can,
  cursorPaging,
  Id,
  listOrder,
  Message,
  type Procedures,
  period,
  procedureWith,
  readPage,
  referredBy,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, MoveTo, vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { type Finder, VehicleFilter, VehicleSort } from './finding.js';
import type { Fleet } from './fleet.js';
import { Labels, labelled } from './labels.js';
import { pageOfPositions } from './positions.js';
import { Position, Vehicle } from './schema.js';

const procedure = procedureWith({ tag: 'Vehicles' });
const ByVehicle = z.object({ vehicle_id: Id });

const ORDER = listOrder('vehicles', { id: 'int asc' });

/** Without these, a page is read from the table, and no other vehicle is looked at. */
const BEYOND_COLUMNS = [
  'ids',
  'q',
  'state',
  'attention',
  'min_level',
  'sort',
  'order',
  'south',
  'west',
  'north',
  'east',
] as const;

async function seenBy(
  directory: Needs['directory'],
  caller: Caller,
  car: Vehicle,
): Promise<z.infer<typeof Vehicle>> {
  return { ...car, level: (await directory.levelOn(caller, 'vehicles', car.id)) ?? 'viewer' };
}

export const vehiclesRouter = (
  { db, signalLog, directory, registry }: Needs<'db' | 'signalLog' | 'directory' | 'registry'>,
  fleet: Fleet,
  finder: Finder,
): Procedures => ({
  list: procedure({
    summary: 'List vehicles',
    route: 'GET /vehicles',
    relations: [referredBy('vehicle_ids')],
    paged: true,
    access: can.read(...FLEET),
  })
    .input(
      z.object({
        ...VehicleFilter.shape,
        ...VehicleSort.shape,
        ...cursorPaging(),
        limit: z.int32().min(1).max(10_000).optional().describe('Without it, every vehicle'),
      }),
    )
    .output(z.array(Vehicle))
    .query(async ({ ctx, input }) => {
      const seen = (cars: Vehicle[]): Promise<z.infer<typeof Vehicle>[]> =>
        Promise.all(cars.map((car) => seenBy(directory, ctx.caller, car)));
      if (BEYOND_COLUMNS.some((name) => input[name] !== undefined))
        return seen(await finder.page(ctx, input));
      const visible = visibleVehicleIds(ctx.caller, input.vehicle_id);
      const ids = input.label === undefined ? visible : await labelled(db, visible, input.label);
      const where = ids ? { id: ids } : {};
      const cars = await readPage(ctx, ORDER, input, {
        rows: ({ after, limit, offset }) =>
          fleet.find(after ? { $and: [where, { id: { $gt: Number(after.id) } }] } : where, { limit, offset }),
        count: () => fleet.count(where),
      });
      return seen(cars);
    }),

  get: procedure({
    summary: 'Get a vehicle',
    route: 'GET /vehicles/{vehicle_id}',
    access: can.read(vehicle),
    graphql: 'vehicle',
    relations: [{ field: 'vehicle', args: { vehicle_id: 'vehicle_id' } }],
  })
    .input(ByVehicle)
    .output(Vehicle)
    .query(async ({ ctx, input }) =>
      seenBy(directory, ctx.caller, (await fleet.get(ctx, input.vehicle_id)) ?? vehicle.missing()),
    ),

  update: procedure({
    summary: "Set a vehicle's labels",
    route: 'PATCH /vehicles/{vehicle_id}',
    access: can.write(vehicle),
  })
    .input(
      ByVehicle.extend({ labels: Labels.optional().describe('They replace all that it has. At most 20') }),
    )
    .output(Vehicle)
    .mutation(async ({ ctx, input: { vehicle_id, labels } }) => {
      if (labels) await fleet.setLabels(vehicle_id, labels);
      const [car] = await fleet.find({ id: vehicle_id });
      return seenBy(directory, ctx.caller, car ?? vehicle.missing());
    }),

  byVin: procedure({
    summary: 'Get a vehicle by its VIN',
    description: 'A vehicle that you may not see is answered like one that does not exist.',
    route: 'GET /vins/{vin}',
    access: can.read(),
    errors: [404],
    graphql: 'findVehicleByVin',
    relations: [{ on: ['DeadLetter', 'StreamError'], field: 'vehicle', args: { vin: 'vin' } }],
  })
    .input(z.object({ vin: z.string().min(1).max(100).describe('In either case') }))
    .output(Vehicle)
    .query(async ({ ctx, input }) => {
      const id = await registry.idOf(input.vin.toUpperCase());
      const seen = id !== undefined && (ctx.caller.vehicleIds?.has(id) ?? true);
      return seenBy(directory, ctx.caller, (seen && (await fleet.get(ctx, id))) || vehicle.missing());
    }),

  delete: procedure({
    summary: 'Delete a vehicle and all its data',
    description: 'It stays deleted, whatever still streams in, until a sync or an import brings it back.',
    route: 'DELETE /vehicles/{vehicle_id}',
    access: can.write(vehicle, { ...vehicle, param: 'move_to' }),
    destructive: true,
  })
    .input(ByVehicle.extend({ move_to: MoveTo }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await fleet.delete(input.vehicle_id, { by: ctx.caller, to: input.move_to });
      return { message: 'The vehicle and all its data were deleted.' };
    }),

  positions: procedure({
    summary: "List a vehicle's positions, newest first",
    route: 'GET /vehicles/{vehicle_id}/positions',
    paged: true,
    access: can.read(vehicle),
    relations: [{ on: 'Vehicle', field: 'positions', args: { vehicle_id: 'id' } }],
  })
    .input(ByVehicle.extend({ ...cursorPaging(100), ...period }))
    .output(z.array(Position))
    .query(({ ctx, input }) => pageOfPositions(signalLog, ctx, input.vehicle_id, input)),
});

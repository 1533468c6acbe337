import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
  referredBy,
} from '../../../platform/procedure/index.js';
import { MoveTo } from '../../accounts/index.js';
import { priceFeed } from '../../prices/index.js';
import type { Geofences } from './geofences.js';
import { Geofence, GeofenceInput, geofence, toGeofence } from './schema.js';

const procedure = procedureWith({ tag: 'Geofences' });
const ById = z.object({ geofence_id: Id });

export const geofencesRouter = (geofences: Geofences): Procedures => ({
  list: procedure({
    summary: 'List your geofences',
    route: 'GET /geofences',
    relations: ['geofence_id', 'start_geofence_id', 'end_geofence_id'].map((key) => referredBy(key)),
    access: can.read(),
  })
    .output(z.array(Geofence))
    .query(({ ctx }) => geofences.ofOwner(ctx.caller.userId)),

  create: procedure({
    summary: 'Create a geofence',
    description: 'Past drives and charges inside it take its name and prices.',
    route: 'POST /geofences',
    status: 201,
    access: can.write(priceFeed),
  })
    .input(GeofenceInput)
    .output(Geofence)
    .mutation(({ ctx, input }) => geofences.create(ctx.caller.userId, input)),

  get: procedure({
    summary: 'Get a geofence',
    route: 'GET /geofences/{geofence_id}',
    access: can.read(geofence),
    graphql: 'geofence',
  })
    .input(ById)
    .output(Geofence)
    .query(async ({ ctx, input }) =>
      toGeofence((await geofences.get(ctx, input.geofence_id)) ?? geofence.missing()),
    ),

  update: procedure({
    summary: 'Change a geofence',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /geofences/{geofence_id}',
    access: can.write(geofence, priceFeed),
  })
    .input(GeofenceInput.partial().extend(ById.shape))
    .output(Geofence)
    .mutation(({ input: { geofence_id, ...changes } }) => geofences.update(geofence_id, changes)),

  delete: procedure({
    summary: 'Delete a geofence',
    route: 'DELETE /geofences/{geofence_id}',
    access: can.write(geofence, { ...geofence, param: 'move_to' }),
  })
    .input(ById.extend({ move_to: MoveTo }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await geofences.delete(ctx.caller, input.geofence_id, input.move_to);
      return { message: 'The geofence was deleted.' };
    }),
});

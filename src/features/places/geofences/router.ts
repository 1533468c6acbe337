import { z } from 'zod';
import {
  batched,
  type CallContext,
  can,
  Id,
  Message,
  procedure,
  router,
} from '../../../platform/procedure/index.js';
import { Geofence, GeofenceInput, type GeofenceRow, geofence, toGeofence } from './schema.js';

const tag = 'Geofences';
const ById = z.object({ geofence_id: Id });

const load = batched(async ({ services }: CallContext, ids: readonly number[]) => {
  const rows = await services.db.query<GeofenceRow>('select * from geofences where id = any($1)', [ids]);
  return ids.map((id) => rows.find((row) => row.id === id));
});

async function write({ services }: CallContext, sql: string, values: unknown[]): Promise<Geofence> {
  const row = (await services.db.query<GeofenceRow>(`${sql} returning *`, values))[0] ?? geofence.missing();
  await services.geofences.changed(row.owner_id);
  return toGeofence(row);
}

export const geofencesRouter = router({
  list: procedure({ tag, summary: 'List your geofences', route: 'GET /geofences', access: can.read() })
    .output(z.array(Geofence))
    .query(({ ctx }) => ctx.services.geofences.ofOwner(ctx.caller.userId)),

  create: procedure({
    tag,
    summary: 'Create a geofence',
    description: 'Past drives and charges inside it take its name and prices.',
    route: 'POST /geofences',
    status: 201,
    access: can.write(),
  })
    .input(GeofenceInput)
    .output(Geofence)
    .mutation(({ ctx, input: { name, latitude, longitude, radius, ...pricing } }) =>
      write(
        ctx,
        'insert into geofences (owner_id, name, latitude, longitude, radius, pricing) values ($1, $2, $3, $4, $5, $6)',
        [ctx.caller.userId, name, latitude, longitude, radius, JSON.stringify(pricing)],
      ),
    ),

  get: procedure({
    tag,
    summary: 'Get a geofence',
    route: 'GET /geofences/{geofence_id}',
    access: can.read(geofence),
    graphql: 'geofence',
  })
    .input(ById)
    .output(Geofence)
    .query(async ({ ctx, input }) => toGeofence((await load(ctx, input.geofence_id)) ?? geofence.missing())),

  update: procedure({
    tag,
    summary: 'Change a geofence',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /geofences/{geofence_id}',
    access: can.write(geofence),
  })
    .input(GeofenceInput.partial().extend(ById.shape))
    .output(Geofence)
    .mutation(({ ctx, input: { geofence_id, name, latitude, longitude, radius, ...pricing } }) =>
      write(
        ctx,
        `update geofences set name = coalesce($2, name), latitude = coalesce($3, latitude),
           longitude = coalesce($4, longitude), radius = coalesce($5, radius), pricing = pricing || $6::jsonb
         where id = $1`,
        [geofence_id, name, latitude, longitude, radius, JSON.stringify(pricing)],
      ),
    ),

  delete: procedure({
    tag,
    summary: 'Delete a geofence',
    route: 'DELETE /geofences/{geofence_id}',
    access: can.write(geofence),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await write(ctx, 'delete from geofences where id = $1', [input.geofence_id]);
      return { message: 'The geofence was deleted.' };
    }),
});

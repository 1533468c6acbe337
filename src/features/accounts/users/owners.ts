import { z } from 'zod';
import type { Sql } from '../../../platform/database/index.js';
import { can, Id, Message, paging, procedure, router } from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { vehicle } from '../access/resources.js';
import { Subject } from './schema.js';

const shared = { tag: 'Users', needsIdentity: true } as const;

/** What the last owner granted goes with them. Publish `accessChanged` after the commit. */
export async function transferVehicle(tx: Sql, vehicleId: number, ownerId: number | null): Promise<void> {
  await tx.query(
    `with moved as (
       update vehicles set owner_id = $2, updated_at = now() where id = $1 and owner_id is distinct from $2 returning id),
     unshared as (delete from shares where vehicle_id in (select id from moved))
     delete from group_vehicles where vehicle_id in (select id from moved)
       and group_id not in (select id from vehicle_groups where owner_id = $2)`,
    [vehicleId, ownerId],
  );
}

export const ownersRouter = router({
  list: procedure({
    ...shared,
    summary: 'List who owns each vehicle',
    route: 'GET /admin/vehicles',
    access: can.administer('read'),
  })
    .input(z.object(paging(1000, 10_000)))
    .output(
      z.array(
        z
          .object({ vehicle_id: Id, vin: z.string(), owner: z.string().nullable() })
          .meta({ id: 'VehicleOwner' }),
      ),
    )
    .query(({ ctx, input }) =>
      ctx.services.db.query(
        `select vehicles.id as vehicle_id, vin, subject as owner
         from vehicles left join users on users.id = owner_id order by vehicles.id limit $1 offset $2`,
        [input.limit, input.offset],
      ),
    ),

  set: procedure({
    ...shared,
    summary: 'Give a vehicle, with its history, to a user',
    description: 'Its shares are withdrawn. With null it is unclaimed again.',
    route: 'PUT /admin/vehicles/{vehicle_id}/owner',
    access: can.administer('write', vehicle),
    credential: true,
    destructive: true,
    audited: ['subject'],
  })
    .input(z.object({ vehicle_id: Id, subject: Subject.nullable() }))
    .output(Message)
    .mutation(async ({ ctx: { services }, input }) => {
      const owner = input.subject === null ? null : await services.directory.users.ensure(input.subject);
      await transferVehicle(services.db, input.vehicle_id, owner?.id ?? null);
      services.bus.publish(accessChanged);
      return { message: 'The owner was changed.' };
    }),
});

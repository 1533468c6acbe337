import { z } from 'zod';
import { can, Id, Message, paging, procedure, router } from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { vehicle } from '../access/resources.js';
import { transferVehicle } from '../sharing/owners.js';
import { Subject } from './schema.js';

const shared = { tag: 'Users', needsIdentity: true } as const;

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

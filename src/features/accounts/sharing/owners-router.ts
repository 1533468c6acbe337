import { z } from 'zod';
import {
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  Message,
  type Procedures,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { accessChanged } from '../access/cache.js';
import { vehicle } from '../access/resources.js';
import { UserEntity } from '../entities.js';
import type { UserNeeds } from '../users/roles.js';
import { Subject } from '../users/schema.js';
import { transferVehicle } from './owners.js';
import { VehicleOwner } from './schema.js';

const procedure = procedureWith({ tag: 'Users', needsIdentity: true });

const ORDER = listOrder('owners', { id: 'int asc' });

export const ownersRouter = ({ db, bus, directory }: UserNeeds): Procedures => ({
  list: procedure({
    summary: 'List who owns each vehicle',
    route: 'GET /admin/vehicles',
    paged: true,
    access: can.administer('read'),
  })
    .input(z.object(cursorPaging(1000, 10_000)))
    .output(z.array(VehicleOwner))
    .query(async ({ ctx, input }) => {
      const vehicles = await findPage(ctx, ORDER, input, { db, entity: VehicleEntity, where: {} });
      const owners = await db
        .em()
        .find(UserEntity, { id: [...new Set(vehicles.flatMap(({ owner_id }) => owner_id ?? []))] });
      const subjects = new Map<number | null, string | null>(owners.map(({ id, subject }) => [id, subject]));
      return vehicles.map(({ id, vin, owner_id }) => ({
        vehicle_id: id,
        vin,
        owner: subjects.get(owner_id) ?? null,
      }));
    }),

  set: procedure({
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
    .mutation(async ({ input: { vehicle_id: vehicleId, subject } }) => {
      const ownerId = subject === null ? null : (await directory.users.ensure(subject)).id;
      await db.transaction((tx) => transferVehicle(tx, vehicleId, ownerId));
      bus.publish(accessChanged);
      return { message: 'The owner was changed.' };
    }),
});

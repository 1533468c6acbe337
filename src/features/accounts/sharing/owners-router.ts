import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  paging,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../access/resources.js';
import type { UserNeeds } from '../users/roles.js';
import { Subject } from '../users/schema.js';
import { listOwners, setOwner } from './owners.js';
import { VehicleOwner } from './schema.js';

const procedure = procedureWith({ tag: 'Users', needsIdentity: true });

export const ownersRouter = (needs: UserNeeds): Procedures => ({
  list: procedure({
    summary: 'List who owns each vehicle',
    route: 'GET /admin/vehicles',
    access: can.administer('read'),
  })
    .input(z.object(paging(1000, 10_000)))
    .output(z.array(VehicleOwner))
    .query(({ input }) => listOwners(needs.db, input)),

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
    .mutation(async ({ input }) => {
      await setOwner(needs, input.vehicle_id, input.subject);
      return { message: 'The owner was changed.' };
    }),
});

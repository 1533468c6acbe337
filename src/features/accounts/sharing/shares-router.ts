import { z } from 'zod';
import { can, Id, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { group, vehicle } from '../access/resources.js';
import type { UserNeeds } from '../users/roles.js';
import { Grant, Recipient, Share } from './schema.js';
import { findRecipients, grant, listShares, withdraw } from './shares.js';

const procedure = procedureWith({ tag: 'Sharing', needsIdentity: true });
const changing = { credential: true as const, audited: ['subject', 'level', 'share_id'] };

export const sharesRouter = (needs: UserNeeds): Procedures => ({
  recipients: procedure({
    summary: 'Find the users of one name, in any letter case',
    description: 'Ask before sharing: a share with a name that no user has makes a new user.',
    route: 'GET /shares/recipients',
    access: can.write(),
    credential: true,
  })
    .input(Grant.pick({ subject: true }))
    .output(z.array(Recipient))
    .query(({ input }) => findRecipients(needs, input.subject)),

  ofVehicle: procedure({
    summary: 'List who a vehicle is shared with',
    route: 'GET /vehicles/{vehicle_id}/shares',
    relations: [{ on: 'Vehicle', field: 'shares', args: { vehicle_id: 'id' } }],
    access: can.read({ ...vehicle, level: 'owner' }),
  })
    .input(z.object({ vehicle_id: Id }))
    .output(z.array(Share))
    .query(({ input }) => listShares(needs.db, input)),

  shareVehicle: procedure({
    ...changing,
    summary: 'Share a vehicle, or change the level of a share',
    route: 'POST /vehicles/{vehicle_id}/shares',
    destructive: true,
    status: 201,
    access: can.write(vehicle),
  })
    .input(Grant.extend({ vehicle_id: Id }))
    .output(Share)
    .mutation(({ ctx, input }) => grant(needs, ctx.caller, input)),

  withdrawVehicle: procedure({
    ...changing,
    summary: 'Withdraw the share of a vehicle',
    route: 'DELETE /vehicles/{vehicle_id}/shares/{share_id}',
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id, share_id: Id }))
    .output(Message)
    .mutation(({ input }) => withdraw(needs, input)),

  ofGroup: procedure({
    summary: 'List who a group is shared with',
    route: 'GET /groups/{group_id}/shares',
    relations: [{ on: 'Group', field: 'shares', args: { group_id: 'id' } }],
    access: can.read({ ...group, level: 'owner' }),
  })
    .input(z.object({ group_id: Id }))
    .output(z.array(Share))
    .query(({ input }) => listShares(needs.db, input)),

  shareGroup: procedure({
    ...changing,
    summary: 'Share every vehicle that is, or will be, in a group',
    route: 'POST /groups/{group_id}/shares',
    destructive: true,
    status: 201,
    access: can.write(group),
  })
    .input(Grant.extend({ group_id: Id }))
    .output(Share)
    .mutation(({ ctx, input }) => grant(needs, ctx.caller, input)),

  withdrawGroup: procedure({
    ...changing,
    summary: 'Withdraw the share of a group',
    route: 'DELETE /groups/{group_id}/shares/{share_id}',
    access: can.write(group),
  })
    .input(z.object({ group_id: Id, share_id: Id }))
    .output(Message)
    .mutation(({ input }) => withdraw(needs, input)),
});

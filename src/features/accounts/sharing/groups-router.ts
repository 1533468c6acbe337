import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
  type Resource,
  referredBy,
  referringTo,
} from '../../../platform/procedure/index.js';
import { group, vehicle } from '../access/resources.js';
import { MoveTo } from '../dependants.js';
import type { Groups } from './groups.js';
import { ByGroup, Group, GroupChange, GroupName, VehicleIds } from './schema.js';

const procedure = procedureWith({ tag: 'Groups' });
const members: Resource = { ...vehicle, param: 'vehicle_ids' };

export const groupsRouter = (groups: Groups): Procedures => ({
  list: procedure({
    summary: 'List your groups and those shared with you',
    route: 'GET /groups',
    relations: [referredBy('group_id'), referringTo('Vehicle', 'groups', 'vehicle_ids')],
    access: can.read(),
  })
    .output(z.array(Group))
    .query(({ ctx }) => groups.list(ctx.caller)),

  get: procedure({
    summary: 'Get a group',
    route: 'GET /groups/{group_id}',
    access: can.read(group),
    graphql: 'group',
  })
    .input(ByGroup)
    .output(Group)
    .query(({ ctx, input }) => groups.get(ctx.caller, input.group_id)),

  create: procedure({
    summary: 'Group vehicles that you own',
    route: 'POST /groups',
    status: 201,
    errors: [409],
    access: can.write(members),
    audited: ['name'],
  })
    .input(z.object({ name: GroupName, vehicle_ids: VehicleIds.default([]) }))
    .output(Group)
    .mutation(({ ctx, input }) => groups.create(ctx.caller, input.name, input.vehicle_ids)),

  update: procedure({
    summary: 'Rename a group or replace its vehicles',
    route: 'PUT /groups/{group_id}',
    errors: [409],
    access: can.write(group, members),
    audited: ['name'],
  })
    .input(GroupChange)
    .output(Group)
    .mutation(({ ctx, input }) => groups.change(ctx.caller, input, 'replace')),

  addVehicles: procedure({
    summary: 'Add vehicles to a group',
    route: 'POST /groups/{group_id}/vehicles',
    access: can.write(group, members),
  })
    .input(ByGroup.extend({ vehicle_ids: VehicleIds }))
    .output(Group)
    .mutation(({ ctx, input }) => groups.change(ctx.caller, input, 'add')),

  removeVehicle: procedure({
    summary: 'Take a vehicle out of a group',
    route: 'DELETE /groups/{group_id}/vehicles/{vehicle_id}',
    access: can.write(group, vehicle),
  })
    .input(ByGroup.extend({ vehicle_id: Id }))
    .output(Message)
    .mutation(async ({ input }) => {
      await groups.removeVehicle(input);
      return { message: 'The vehicle has left the group.' };
    }),

  delete: procedure({
    summary: 'Delete a group, with its shares but not its vehicles',
    route: 'DELETE /groups/{group_id}',
    access: can.write(group, { ...group, param: 'move_to' }),
  })
    .input(ByGroup.extend({ move_to: MoveTo }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await groups.delete(ctx.caller, input.group_id, input.move_to);
      return { message: 'The group was deleted.' };
    }),
});

import { z } from 'zod';
import { codeOf, defineError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  procedure,
  type Resource,
  router,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { keyNotAllowed, notWhileImpersonating } from '../access/errors.js';
import { group, vehicle } from '../access/resources.js';

export const groupChanged = defineTopic<{ id: number }>('groupChanged');

const tag = 'Groups';
const nameTaken = defineError('GROUP_NAME_TAKEN', 409, 'You already have a group of that name.');
const members: Resource = { ...vehicle, param: 'vehicle_ids' };

const Name = z.string().trim().min(1).max(200);
const VehicleIds = z.array(Id).max(10_000);
const ByGroup = z.object({ group_id: Id });

const Group = z
  .object({
    id: Id,
    name: z.string(),
    owner: z.string().nullable(),
    vehicle_ids: z.array(Id),
    created_at: Timestamp,
  })
  .meta({ id: 'Group' });
type Group = z.infer<typeof Group>;

async function findGroups({ services, caller }: CallContext, id: number | null): Promise<Group[]> {
  const groups = await services.db.query<Group>(
    `select groups.*, subject as owner, array(
       select vehicle_id from group_vehicles
       where group_id = groups.id and ($3::int[] is null or vehicle_id = any($3)) order by 1) as vehicle_ids
     from vehicle_groups groups join users on users.id = owner_id
     where ($1::int is null or groups.id = $1)
       and ($3 is null or owner_id = $2 or groups.id in (select group_id from shares where user_id = $2))
     order by name, groups.id`,
    [id, caller.userId, visibleVehicleIds(caller)],
  );
  // A key for certain vehicles learns only of the groups that hold them.
  return caller.key?.vehicleIds ? groups.filter(({ vehicle_ids }) => vehicle_ids.length > 0) : groups;
}

async function getGroup(ctx: CallContext, id: number): Promise<Group> {
  return (await findGroups(ctx, id))[0] ?? group.missing();
}

async function addVehicles(tx: Sql, id: number, vehicleIds: number[]): Promise<number> {
  await tx.query('insert into group_vehicles select $1, unnest($2::int[]) on conflict do nothing', [
    id,
    vehicleIds,
  ]);
  return id;
}

/** Adding a vehicle to a shared group grants access to it, which keys and impersonators may not do. */
async function assertMayAdd(
  { caller }: CallContext,
  tx: Sql,
  id: number,
  vehicleIds: number[],
): Promise<void> {
  if (!caller.key && !caller.impersonator) return;
  const granted = await tx.query(
    `select from shares where group_id = $1
       and not $2::int[] <@ array(select vehicle_id from group_vehicles where group_id = $1)`,
    [id, vehicleIds],
  );
  if (granted.length > 0) throw caller.key ? keyNotAllowed() : notWhileImpersonating();
}

/** `write` gives the id of the group that it changed. */
async function change({ services }: CallContext, write: (tx: Sql) => Promise<number>): Promise<number> {
  const id = await services.db.transaction(write).catch((error) => {
    throw codeOf(error) === '23505' ? nameTaken() : error;
  });
  services.bus.publish(accessChanged);
  services.bus.publish(groupChanged, { id });
  return id;
}

export const groupsRouter = router({
  list: procedure({
    tag,
    summary: 'List your groups and those shared with you',
    route: 'GET /groups',
    access: can.read(),
  })
    .output(z.array(Group))
    .query(({ ctx }) => findGroups(ctx, null)),

  get: procedure({
    tag,
    summary: 'Get a group',
    route: 'GET /groups/{group_id}',
    access: can.read(group),
    graphql: 'group',
  })
    .input(ByGroup)
    .output(Group)
    .query(({ ctx, input }) => getGroup(ctx, input.group_id)),

  create: procedure({
    tag,
    summary: 'Group vehicles that you own',
    route: 'POST /groups',
    status: 201,
    errors: [409],
    access: can.write(members),
    audited: ['name'],
  })
    .input(z.object({ name: Name, vehicle_ids: VehicleIds.default([]) }))
    .output(Group)
    .mutation(async ({ ctx, input }) => {
      const id = await change(ctx, async (tx) => {
        const [made] = (await tx.query(
          'insert into vehicle_groups (owner_id, name, created_at) values ($1, $2, $3) returning id',
          [ctx.caller.userId, input.name, formatTimestamp(ctx.services.clock.now())],
        )) as [{ id: number }];
        return addVehicles(tx, made.id, input.vehicle_ids);
      });
      return getGroup(ctx, id);
    }),

  update: procedure({
    tag,
    summary: 'Rename a group or replace its vehicles',
    route: 'PUT /groups/{group_id}',
    errors: [409],
    access: can.write(group, members),
    audited: ['name'],
  })
    .input(ByGroup.extend({ name: Name.optional(), vehicle_ids: VehicleIds.optional() }))
    .output(Group)
    .mutation(async ({ ctx, input: { group_id, name, vehicle_ids } }) => {
      await change(ctx, async (tx) => {
        await assertMayAdd(ctx, tx, group_id, vehicle_ids ?? []);
        await tx.query('update vehicle_groups set name = coalesce($2, name) where id = $1', [group_id, name]);
        if (vehicle_ids) await tx.query('delete from group_vehicles where group_id = $1', [group_id]);
        return addVehicles(tx, group_id, vehicle_ids ?? []);
      });
      return getGroup(ctx, group_id);
    }),

  addVehicles: procedure({
    tag,
    summary: 'Add vehicles to a group',
    route: 'POST /groups/{group_id}/vehicles',
    access: can.write(group, members),
  })
    .input(ByGroup.extend({ vehicle_ids: VehicleIds }))
    .output(Group)
    .mutation(async ({ ctx, input: { group_id, vehicle_ids } }) => {
      await change(ctx, async (tx) => {
        await assertMayAdd(ctx, tx, group_id, vehicle_ids);
        return addVehicles(tx, group_id, vehicle_ids);
      });
      return getGroup(ctx, group_id);
    }),

  removeVehicle: procedure({
    tag,
    summary: 'Take a vehicle out of a group',
    route: 'DELETE /groups/{group_id}/vehicles/{vehicle_id}',
    access: can.write(group, vehicle),
  })
    .input(ByGroup.extend({ vehicle_id: Id }))
    .output(Message)
    .mutation(async ({ ctx, input: { group_id, vehicle_id } }) => {
      await change(ctx, async (tx) => {
        await tx.query('delete from group_vehicles where group_id = $1 and vehicle_id = $2', [
          group_id,
          vehicle_id,
        ]);
        return group_id;
      });
      return { message: 'The vehicle has left the group.' };
    }),

  delete: procedure({
    tag,
    summary: 'Delete a group, with its shares but not its vehicles',
    route: 'DELETE /groups/{group_id}',
    access: can.write(group),
  })
    .input(ByGroup)
    .output(Message)
    .mutation(async ({ ctx, input: { group_id } }) => {
      await change(ctx, async (tx) => {
        await tx.query('delete from vehicle_groups where id = $1', [group_id]);
        return group_id;
      });
      return { message: 'The group was deleted.' };
    }),
});

import { badRequest, forbidden } from '../../../domain/errors.js';
import { isVin } from '../../../domain/signals/index.js';
import {
  type Action,
  batched,
  type Call,
  type Caller,
  type Context,
  Id,
  type Level,
  type Resource,
} from '../../../platform/procedure/index.js';
import { reaches } from './grants.js';
import { fieldsOf } from './policy.js';
import { isOpenMode } from './users.js';

const NEEDED: Record<Action, Level> = { read: 'viewer', command: 'driver', write: 'owner', ingest: 'owner' };
const MOST_IDS = 10_000;

/** What decides over a row: the id of its vehicle, of its owner, or of the group itself. Undefined when it is absent. */
type Holder = number | null | undefined;

const HOLDER_COLUMN: Record<Resource['owner'], string> = {
  self: 'id',
  vehicle: 'vehicle_id',
  user: 'owner_id',
  group: 'id',
  account: 'id',
};

async function holdersOf(
  { services }: Context,
  { table, owner }: Resource,
  ids: readonly number[],
): Promise<Holder[]> {
  const rows = await services.db.query<{ id: number; holder: number | null }>(
    `select id, ${HOLDER_COLUMN[owner]} as holder from ${table} where id = any($1)`,
    [ids],
  );
  const byId = new Map(rows.map(({ id, holder }) => [id, holder]));
  return ids.map((id) => byId.get(id));
}

const lookups = new Map<Resource, (ctx: Context, id: number) => Promise<Holder>>();

async function holderOf(ctx: Context, resource: Resource, id: number): Promise<Holder> {
  if (resource.owner === 'self') return (await ctx.services.registry.vinOf(id)) ? id : undefined;
  const lookup =
    lookups.get(resource) ?? batched((context, ids: readonly number[]) => holdersOf(context, resource, ids));
  lookups.set(resource, lookup);
  return lookup(ctx, id);
}

async function idOf({ services }: Context, resource: Resource, named: unknown): Promise<number> {
  if (resource.owner === 'self' && typeof named === 'string') {
    if (isVin(named.toUpperCase()))
      return (await services.registry.idOf(named.toUpperCase())) ?? resource.missing();
    if (/^[1-9]\d{0,8}$/.test(named)) return Number(named);
  }
  const id = Id.safeParse(named).data;
  if (id === undefined) throw badRequest(`${resource.param}: Expected a positive integer`);
  return id;
}

async function mayUse(
  { ctx, meta }: Call,
  caller: Caller,
  resource: Resource,
  holder: number | null,
): Promise<boolean> {
  const { config, directory } = ctx.services;
  // An admin's procedure says by itself that it reaches across users.
  if (isOpenMode(config) || meta.access.who === 'admin') return true;
  if (holder === null) return false;
  if (resource.owner === 'user' || resource.owner === 'account') return holder === caller.userId;
  const held = await directory.levelOn(caller, resource.owner === 'group' ? 'groups' : 'vehicles', holder);
  return reaches(held, resource.level ?? NEEDED[meta.access.action]);
}

async function checkResource(call: Call, caller: Caller, resource: Resource, named: unknown): Promise<void> {
  const { ctx } = call;
  if (Array.isArray(named) && named.length > MOST_IDS)
    throw badRequest(`${resource.param}: At most ${MOST_IDS} ids`);
  const ids: number[] = [];
  for (const one of [named].flat()) ids.push(await idOf(ctx, resource, one));
  const holders =
    ids.length === 1
      ? [await holderOf(ctx, resource, ids[0] as number)]
      : await holdersOf(ctx, resource, ids);
  for (const holder of holders) {
    if (holder === undefined) {
      if (!resource.filter) resource.missing();
    } else if (!(await mayUse(call, caller, resource, holder))) {
      throw forbidden(`You may not use this ${resource.name.replaceAll('_', ' ')} in that way.`);
    }
  }
}

/** Checks every row that the input names, and gives the caller as a group filter narrows it. */
export async function checkOwnership(call: Call, caller: Caller): Promise<Caller> {
  let { vehicleIds } = caller;
  for (const resource of call.meta.access.resources) {
    const named = fieldsOf(call)[resource.param];
    if (named === undefined || named === null) continue;
    await checkResource(call, caller, resource, named);
    if (resource.owner === 'group' && resource.filter && typeof named === 'number') {
      const members = await call.ctx.services.directory.membersOf(named);
      vehicleIds = new Set(members.filter((id) => caller.vehicleIds?.has(id) ?? true));
    }
  }
  return vehicleIds === caller.vehicleIds ? caller : { ...caller, vehicleIds };
}

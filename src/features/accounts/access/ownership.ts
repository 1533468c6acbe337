import { forbidden } from '../../../domain/errors.js';
import { isVin } from '../../../domain/signals/index.js';
import {
  type Action,
  badField,
  batched,
  type Call,
  type Caller,
  type Context,
  Id,
  type Level,
  type Resource,
} from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import { type Holder, holdersOf } from './access.sql.js';
import { type Directory, reaches } from './directory.js';
import { isOpenMode } from './mode.js';
import { fieldsOf } from './policy.js';

const NEEDED: Record<Action, Level> = { read: 'viewer', command: 'driver', write: 'owner', ingest: 'owner' };
const MOST_IDS = 10_000;

/** Whether a caller may use the rows that a call names. */
export class Ownership {
  private readonly lookups = new Map<Resource, (ctx: Context, id: number) => Promise<Holder>>();

  constructor(
    private readonly needs: Needs<'db' | 'config' | 'registry'>,
    private readonly directory: Directory,
  ) {}

  /** Checks every row that the input names, and gives the caller as a group filter narrows it. */
  async check(call: Call, caller: Caller): Promise<Caller> {
    let { vehicleIds } = caller;
    for (const resource of call.meta.access.resources) {
      const named = fieldsOf(call)[resource.param];
      if (named === undefined || named === null) continue;
      for (const holder of await this.holders(call.ctx, resource, [named].flat())) {
        if (holder === undefined) {
          if (!resource.filter) resource.missing();
        } else if (!(await this.mayUse(call, caller, resource, holder))) {
          throw forbidden(`You may not use this ${resource.name.replaceAll('_', ' ')} in that way.`);
        }
      }
      if (resource.owner === 'group' && resource.filter && typeof named === 'number') {
        const members = await this.directory.membersOf(named);
        vehicleIds = new Set(members.filter((id) => caller.vehicleIds?.has(id) ?? true));
      }
    }
    return vehicleIds === caller.vehicleIds ? caller : { ...caller, vehicleIds };
  }

  private async holders(ctx: Context, resource: Resource, named: unknown[]): Promise<Holder[]> {
    const { db, registry } = this.needs;
    if (named.length > MOST_IDS) throw badField(resource.param, `At most ${MOST_IDS} ids`);
    const ids: number[] = [];
    for (const one of named) ids.push(await this.idOf(resource, one));
    const [id] = ids;
    if (id === undefined || ids.length > 1) return holdersOf(db, resource, ids);
    if (resource.owner === 'self') return [(await registry.vinOf(id)) ? id : undefined];
    const lookup =
      this.lookups.get(resource) ?? batched((_, keys: readonly number[]) => holdersOf(db, resource, keys));
    this.lookups.set(resource, lookup);
    return [await lookup(ctx, id)];
  }

  private async idOf(resource: Resource, named: unknown): Promise<number> {
    if (resource.owner === 'self' && typeof named === 'string') {
      const vin = named.toUpperCase();
      if (isVin(vin)) return (await this.needs.registry.idOf(vin)) ?? resource.missing();
      if (/^[1-9]\d{0,8}$/.test(named)) return Number(named);
    }
    const id = Id.safeParse(named).data;
    if (id === undefined) throw badField(resource.param, 'Expected a positive integer');
    return id;
  }

  private async mayUse(
    { meta }: Call,
    caller: Caller,
    resource: Resource,
    holder: number | null,
  ): Promise<boolean> {
    // An admin's procedure says by itself that it reaches across users.
    if (isOpenMode(this.needs.config) || meta.access.who === 'admin') return true;
    if (holder === null) return false;
    if (resource.owner === 'user' || resource.owner === 'account') return holder === caller.userId;
    const held = await this.directory.levelOn(
      caller,
      resource.owner === 'group' ? 'groups' : 'vehicles',
      holder,
    );
    return reaches(held, resource.level ?? NEEDED[meta.access.action]);
  }
}

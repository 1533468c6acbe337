import { LockMode } from '@mikro-orm/postgresql';
import { codeOf, defineError } from '../../../domain/errors.js';
import { groupBy } from '../../../domain/group-by.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { keyNotAllowed, notWhileImpersonating } from '../access/errors.js';
import { group } from '../access/resources.js';
import { moveDependants, releaseDependants } from '../dependants.js';
import { GroupEntity, GroupVehicleEntity, ShareEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Group, GroupChange } from './schema.js';

export const groupChanged = defineTopic<{ id: number }>('groupChanged');

const nameTaken = defineError('GROUP_NAME_TAKEN', 409, 'You already have a group of that name.');

async function addMembers(tx: Sql, group_id: number, vehicleIds: number[]): Promise<void> {
  const members = vehicleIds.map((vehicle_id) => ({ group_id, vehicle_id }));
  if (members.length > 0) await tx.em().qb(GroupVehicleEntity).insert(members).onConflict().ignore();
}

/** Adding a vehicle to a shared group grants access to it, which keys and impersonators may not do. */
async function assertMayAdd(
  tx: Sql,
  { key, impersonator }: Caller,
  group_id: number,
  vehicleIds: number[],
): Promise<void> {
  if ((!key && !impersonator) || (await tx.em().count(ShareEntity, { group_id })) === 0) return;
  const held = await tx.em().count(GroupVehicleEntity, { group_id, vehicle_id: vehicleIds });
  if (held < new Set(vehicleIds).size) throw key ? keyNotAllowed() : notWhileImpersonating();
}

export class Groups {
  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'offers'>) {}

  async list({ userId, vehicleIds, key }: Caller, id?: number): Promise<Group[]> {
    const em = this.needs.db.em();
    const shares = await em.find(ShareEntity, { user_id: userId, group_id: { $ne: null } });
    const $or = [{ owner_id: userId }, { id: shares.flatMap(({ group_id }) => group_id ?? []) }];
    const where = { ...(id && { id }), ...(vehicleIds && { $or }) };
    const rows = await em.find(GroupEntity, where, {
      populate: ['owner'],
      orderBy: { name: 'asc', id: 'asc' },
    });
    const ids = rows.map((row) => row.id);
    const members = await em.find(GroupVehicleEntity, { group_id: ids }, { orderBy: { vehicle_id: 'asc' } });
    const visible = members.filter(({ vehicle_id }) => vehicleIds?.has(vehicle_id) ?? true);
    const byGroup = groupBy(visible, ({ group_id }) => group_id);
    const groups = rows.map((row) => ({
      ...row,
      owner: row.owner.$.subject,
      vehicle_ids: byGroup.get(row.id)?.map(({ vehicle_id }) => vehicle_id) ?? [],
    }));
    // A key for certain vehicles learns only of the groups that hold them.
    return key?.vehicleIds ? groups.filter(({ vehicle_ids }) => vehicle_ids.length > 0) : groups;
  }

  async get(caller: Caller, id: number): Promise<Group> {
    return (await this.list(caller, id))[0] ?? group.missing();
  }

  async create(caller: Caller, name: string, vehicleIds: number[]): Promise<Group> {
    const created_at = formatTimestamp(this.needs.clock.now());
    const id = await this.write(async (tx) => {
      const made = await tx.insert(GroupEntity, { owner_id: caller.userId, name, created_at });
      await addMembers(tx, made.id, vehicleIds);
      return made.id;
    });
    return this.get(caller, id);
  }

  /** The vehicles, if given, replace the group's or join them. */
  async change(caller: Caller, change: GroupChange, how: 'replace' | 'add'): Promise<Group> {
    const { group_id, name, vehicle_ids } = change;
    await this.write(async (tx) => {
      await assertMayAdd(tx, caller, group_id, vehicle_ids ?? []);
      // Two replacements take turns, or the group would hold the vehicles of both.
      await tx.em().findOne(GroupEntity, group_id, { lockMode: LockMode.PESSIMISTIC_WRITE });
      await tx.update(GroupEntity, { id: group_id }, { name });
      if (vehicle_ids && how === 'replace') await tx.em().nativeDelete(GroupVehicleEntity, { group_id });
      await addMembers(tx, group_id, vehicle_ids ?? []);
      return group_id;
    });
    return this.get(caller, group_id);
  }

  async removeVehicle(member: { group_id: number; vehicle_id: number }): Promise<void> {
    await this.needs.db.em().nativeDelete(GroupVehicleEntity, member);
    this.announce(member.group_id);
  }

  async delete(caller: Caller, id: number, moveTo?: number): Promise<void> {
    const { db, offers } = this.needs;
    await moveDependants(offers, caller, { kind: 'group', id }, moveTo);
    await db.transaction(async (tx) => {
      const row = await tx.em().findOne(GroupEntity, id, { lockMode: LockMode.PESSIMISTIC_WRITE });
      if (row) await releaseDependants(offers, tx, { kind: 'group', id, name: row.name });
      await tx.em().nativeDelete(GroupEntity, id);
    });
    this.announce(id);
  }

  /** `change` gives the id of the group that it changed. */
  private async write(change: (tx: Sql) => Promise<number>): Promise<number> {
    const id = await this.needs.db.transaction(change).catch((error) => {
      throw codeOf(error) === '23505' ? nameTaken() : error;
    });
    this.announce(id);
    return id;
  }

  private announce(id: number): void {
    this.needs.bus.publish(accessChanged);
    this.needs.bus.publish(groupChanged, { id });
  }
}

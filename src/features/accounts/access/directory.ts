import { forbidden } from '../../../domain/errors.js';
import { type Caller, type KeyGrant, LEVELS, type Level } from '../../../platform/procedure/index.js';
import { GroupVehicleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { listGrants, type UserRow } from './access.sql.js';
import { AccessCache } from './cache.js';
import { INSTALL, isOpenMode } from './mode.js';
import { Users } from './users.js';

/** What one user may reach. */
interface Grants {
  vehicles: ReadonlyMap<number, Level>;
  vehicleIds: ReadonlySet<number>;
  groups: ReadonlyMap<number, Level>;
}

export function reaches(held: Level | undefined, needed: Level): boolean {
  return held !== undefined && LEVELS.indexOf(held) >= LEVELS.indexOf(needed);
}

/** Who the users are and what they may reach. Background work asks it too, so it never exceeds its user. */
export class Directory {
  readonly users: Users;
  private readonly grants: AccessCache<number, Grants>;
  private readonly members: AccessCache<number, number[]>;

  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config'>) {
    const { db, config } = needs;
    this.users = new Users(needs);
    this.grants = new AccessCache(needs, async (userId) => {
      const held = { vehicles: new Map<number, Level>(), groups: new Map<number, Level>() };
      for (const { kind, id, level } of await listGrants(db, config.ADMIN_USERS, userId))
        if (!reaches(held[kind].get(id), level)) held[kind].set(id, level);
      return { ...held, vehicleIds: new Set(held.vehicles.keys()) };
    });
    this.members = new AccessCache(needs, async (group_id) => {
      const members = await db.em().find(GroupVehicleEntity, { group_id });
      return members.map(({ vehicle_id }) => vehicle_id);
    });
  }

  /** The user as a caller, for work done in their name. Null when the user is gone. */
  async callerFor(userId: number): Promise<Caller | null> {
    if (isOpenMode(this.needs.config)) return { ...INSTALL, userId };
    const user = await this.users.get(userId);
    return user ? this.toCaller(user) : null;
  }

  async toCaller({ id, subject, role }: UserRow, key: KeyGrant | null = null): Promise<Caller> {
    const { vehicleIds } = await this.grants.get(id);
    const narrowed = key?.vehicleIds && new Set(key.vehicleIds.filter((one) => vehicleIds.has(one)));
    return { userId: id, subject, role, key, impersonator: null, vehicleIds: narrowed ?? vehicleIds };
  }

  /** The role caps it: a viewer only reads, even a vehicle of their own. */
  async levelOn(caller: Caller, kind: 'vehicles' | 'groups', id: number): Promise<Level | undefined> {
    if (isOpenMode(this.needs.config)) return 'owner';
    if (kind === 'vehicles' && caller.key?.vehicleIds?.includes(id) === false) return undefined;
    const level = (await this.grants.get(caller.userId))[kind].get(id);
    return level && caller.role === 'viewer' ? 'viewer' : level;
  }

  async may(caller: Caller, vehicleId: number, needed: Level): Promise<boolean> {
    return reaches(await this.levelOn(caller, 'vehicles', vehicleId), needed);
  }

  async assertMay(caller: Caller, vehicleId: number, needed: Level): Promise<void> {
    if (!(await this.may(caller, vehicleId, needed)))
      throw forbidden(`This needs ${needed} access to vehicle ${vehicleId}.`);
  }

  membersOf(groupId: number): Promise<number[]> {
    return this.members.get(groupId);
  }
}

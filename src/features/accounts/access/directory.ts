import { forbidden } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';
import type { Caller, KeyGrant, Level } from '../../../platform/procedure/index.js';
import { AccessCache } from './cache.js';
import { type Grants, loadGrants, reaches } from './grants.js';
import { INSTALL_USER_ID, isOpenMode, type UserRow, Users } from './users.js';

/** The one caller of open mode. */
export const INSTALL: Caller = {
  userId: INSTALL_USER_ID,
  subject: null,
  role: 'admin',
  key: null,
  impersonator: null,
  vehicleIds: null,
};

/** Who the users are and what they may reach. Background work asks it too, so it never exceeds its user. */
export class Directory {
  readonly users: Users;
  private readonly grants: AccessCache<number, Grants>;
  private readonly members: AccessCache<number, number[]>;
  private readonly open: boolean;

  constructor(platform: Platform) {
    this.open = isOpenMode(platform.config);
    this.users = new Users(platform);
    this.grants = new AccessCache(platform, (userId) => loadGrants(platform, userId));
    this.members = new AccessCache(platform, async (groupId) => {
      const rows = await platform.db.query<{ id: number }>(
        'select vehicle_id as id from group_vehicles where group_id = $1',
        [groupId],
      );
      return rows.map(({ id }) => id);
    });
  }

  /** The user as a caller, for work done in their name. Null when the user is gone. */
  async callerFor(userId: number): Promise<Caller | null> {
    if (this.open) return { ...INSTALL, userId };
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
    if (this.open) return 'owner';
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

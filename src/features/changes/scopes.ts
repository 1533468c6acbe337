import { createHash } from 'node:crypto';
import { DAY, formatTimestamp, toMicros } from '../../domain/time.js';
import type { RowOf } from '../../platform/database/index.js';
import type { Caller, Level } from '../../platform/procedure/index.js';
import { cursorExpired } from './cursor.js';
import { ChangeEntity, ScopeEntity } from './entities.js';
import type { Needs } from './needs.js';

// Access changes in many ways, some of them settings, that no trigger sees. So a cursor names what its reader
// could see, and each read compares that with what the caller sees now.

export type Scope = RowOf<typeof ScopeEntity>;
export type Levels = Scope['levels'];

export class Scopes {
  constructor(private readonly needs: Needs<'db' | 'clock' | 'directory'>) {}

  async levelsOf(caller: Caller, only: Iterable<number> | undefined): Promise<Levels> {
    const ids = only ?? caller.vehicleIds;
    if (!ids) return null;
    const levels: Record<number, Level> = {};
    for (const id of ids) {
      if (caller.vehicleIds?.has(id) === false) continue;
      const level = await this.needs.directory.levelOn(caller, 'vehicles', id);
      if (level) levels[id] = level;
    }
    return levels;
  }

  async get(userId: number, id: string): Promise<Scope> {
    const scope = await this.needs.db.em().findOne(ScopeEntity, { id, user_id: userId });
    if (!scope) throw cursorExpired();
    return this.keep(scope);
  }

  /** Equal scopes are stored once. */
  async store(user_id: number, levels: Levels, unsettled: number[] = []): Promise<Scope> {
    const { db, clock } = this.needs;
    const digest = createHash('sha256')
      .update(JSON.stringify([levels, unsettled]))
      .digest('base64url');
    const found = await db.em().findOne(ScopeEntity, { user_id, digest });
    if (found) return this.keep(found);
    const values = { user_id, digest, levels, unsettled, used_at: formatTimestamp(clock.now()) };
    return (await db.insertIfNew(ScopeEntity, values)) ?? this.store(user_id, levels, unsettled);
  }

  /** The vehicles that were gained or lost, or whose level is another. */
  async differences(before: Levels, now: Levels): Promise<number[]> {
    if (!before && !now) return [];
    const ids = before && now ? Object.keys({ ...before, ...now }).map(Number) : await this.everyVehicle();
    return ids.filter((id) => levelIn(before, id) !== levelIn(now, id));
  }

  /** Those that were deleted too. */
  private async everyVehicle(): Promise<number[]> {
    const rows = await this.needs.db.em().find(ChangeEntity, { type: 'vehicle' });
    return rows.map(({ vehicle_id }) => vehicle_id);
  }

  private async keep(scope: Scope): Promise<Scope> {
    const { db, clock } = this.needs;
    if (clock.now() - toMicros(scope.used_at) > DAY)
      await db.em().nativeUpdate(ScopeEntity, scope.id, { used_at: formatTimestamp(clock.now()) });
    return scope;
  }
}

export function levelIn(levels: Levels, vehicleId: number): Level | undefined {
  return levels ? levels[vehicleId] : 'owner';
}

import type { Sql } from '../../../platform/database/index.js';
import { type Dependence, type Referent, replacing, switchedOff } from '../../accounts/index.js';
import { DigestEntity, type DigestRow } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Digests } from './digests.js';
import { schedule } from './schema.js';

const listOf = ({ kind }: Referent) => (kind === 'channel' ? 'channel_ids' : 'vehicle_ids');

async function digestsOn(sql: Sql, on: Referent): Promise<DigestRow[]> {
  if (on.kind !== 'channel' && on.kind !== 'vehicle') return [];
  const rows = await sql.em().findAll(DigestEntity, { orderBy: { id: 'asc' } });
  return rows.filter((row) => row[listOf(on)]?.includes(on.id));
}

const survives = (row: DigestRow, on: Referent): boolean => replacing(row[listOf(on)], on.id)?.length !== 0;

export const digestDependence = ({ db }: Needs<'db'>, digests: Digests): Dependence => ({
  list: async (caller, on) =>
    (await digestsOn(db, on))
      .filter(({ owner_id }) => owner_id === caller.userId)
      .map((row) => ({ ...row, type: 'schedule', fate: survives(row, on) ? 'kept' : 'switched_off' })),

  async move(caller, id, from, to) {
    const row = (await db.em().findOne(DigestEntity, id)) ?? schedule.missing();
    return digests.update(caller, id, { [listOf(from)]: replacing(row[listOf(from)], from.id, to) });
  },

  async release(tx, deleted) {
    const list = listOf(deleted);
    for (const row of await digestsOn(tx, deleted)) {
      const off = survives(row, deleted) ? {} : { ...switchedOff(row, deleted), next_run_at: null };
      await tx.update(DigestEntity, { id: row.id }, { [list]: replacing(row[list], deleted.id), ...off });
    }
  },
});

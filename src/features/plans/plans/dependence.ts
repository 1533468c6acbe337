import type { Sql } from '../../../platform/database/index.js';
import type { Dependence, Referent } from '../../accounts/index.js';
import { ChargePlanEntity, type ChargePlanRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { wakeAfterEdit } from '../runs/wake.js';
import { ownedBy, type Plans } from './plans.js';

/** A plan is about one car, so it goes with that car and is not offered to another. */
async function plansOn(sql: Sql, { kind, id }: Referent, only = {}): Promise<ChargePlanRow[]> {
  if (kind !== 'geofence') return [];
  return sql.em().find(ChargePlanEntity, { ...only, geofence_id: id }, { orderBy: { id: 'asc' } });
}

export const planDependence = (needs: Needs<'db' | 'bus' | 'queue'>, plans: Plans): Dependence => ({
  list: async (caller, on) =>
    (await plansOn(needs.db, on, ownedBy(caller))).map(({ id, target_level, ready_by }) => ({
      id,
      name: `${target_level}% by ${ready_by}`,
      type: 'charge_plan',
      fate: 'switched_off',
    })),

  move: (caller, id, _from, to) => plans.update(caller, id, { geofence_id: to }),

  async release(tx, deleted) {
    if (deleted.kind !== 'geofence') return;
    const rows = await tx.update(ChargePlanEntity, { geofence_id: deleted.id }, { enabled: false });
    await wakeAfterEdit(
      needs,
      tx,
      rows.map(({ vehicle_id }) => vehicle_id),
    );
  },
});

import type { Sql } from '../../../platform/database/index.js';
import type { Dependence, Referent } from '../../accounts/index.js';
import { DriveRuleEntity, type DriveRuleRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { changeRule } from './rules.js';
import { driveRule, ENDS } from './schema.js';

async function rulesOn(sql: Sql, { kind, id }: Referent): Promise<DriveRuleRow[]> {
  if (kind !== 'geofence') return [];
  const where = { $or: [{ start_geofence_id: id }, { end_geofence_id: id }] };
  return sql.em().find(DriveRuleEntity, where, { orderBy: { id: 'asc' } });
}

export const driveRuleDependence = (needs: Needs<'db' | 'geofences' | 'directory'>): Dependence => ({
  async list(caller, on) {
    const own: DriveRuleRow[] = [];
    for (const rule of await rulesOn(needs.db, on))
      if (await needs.directory.may(caller, rule.vehicle_id, 'owner')) own.push(rule);
    return own.map(({ id, name }) => ({ id, name, type: 'drive_rule', fate: 'switched_off' }));
  },

  async move(_, id, from, to) {
    const rule = (await needs.db.em().findOne(DriveRuleEntity, id)) ?? driveRule.missing();
    const moved = ENDS.filter((end) => rule[`${end}_geofence_id`] === from.id);
    return changeRule(needs, id, Object.fromEntries(moved.map((end) => [`${end}_geofence_id`, to])));
  },

  async release(tx, { kind, id, name }) {
    if (kind !== 'geofence') return;
    for (const end of ENDS) {
      const changes = { enabled: false, [`${end}_place`]: name ?? undefined };
      await tx.update(DriveRuleEntity, { [`${end}_geofence_id`]: id }, changes);
    }
  },
});

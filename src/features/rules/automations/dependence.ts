import type { Sql } from '../../../platform/database/index.js';
import {
  type Dependant,
  type Dependence,
  type Referent,
  replacing,
  switchedOff,
} from '../../accounts/index.js';
import { rulesEndedBy } from '../alerts/dependence.js';
import { AutomationEntity, type AutomationRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { type Automations, ownedBy } from './automations.js';
import type { AutomationInput } from './schema.js';

/** The change that takes the referent out of an automation, or puts another in. Null if it is not named. */
function without(row: AutomationRow, { kind, id }: Referent, to?: number): Partial<AutomationInput> | null {
  if (kind === 'vehicle' && row.vehicle_id === id) return { vehicle_id: to };
  if (kind === 'alert_rule' && row.rule_id === id) return { rule_id: to ?? null };
  if (kind === 'channel' && row.channel_ids?.includes(id))
    return { channel_ids: replacing(row.channel_ids, id, to) };
  if (kind !== 'geofence' || !row.conditions.some(({ geofence_id }) => geofence_id === id)) return null;
  // The condition stays with no place to put in, since the automation would otherwise run anywhere.
  return {
    conditions: row.conditions.map((each) =>
      each.geofence_id === id ? { ...each, geofence_id: to ?? id } : each,
    ),
  };
}

/** Those that name it, and those whose rule it ends. */
async function affected(
  sql: Sql,
  on: Referent,
  only: Partial<ReturnType<typeof ownedBy>> = {},
): Promise<{ row: AutomationRow; fate: Dependant['fate'] }[]> {
  const ended = await rulesEndedBy(sql, on);
  const rows = await sql.em().find(AutomationEntity, only, { orderBy: { id: 'asc' } });
  return rows.flatMap((row): { row: AutomationRow; fate: Dependant['fate'] }[] => {
    const change = without(row, on);
    if (change && on.kind === 'vehicle') return [{ row, fate: 'deleted' }];
    if (row.rule_id !== null && ended.includes(row.rule_id)) return [{ row, fate: 'switched_off' }];
    return change ? [{ row, fate: change.channel_ids?.length ? 'kept' : 'switched_off' }] : [];
  });
}

export const automationDependence = ({ db }: Needs<'db'>, automations: Automations): Dependence => ({
  list: async (caller, on) =>
    (await affected(db, on, ownedBy(caller))).map(({ row, fate }) => ({ ...row, type: 'automation', fate })),

  async move(caller, id, from, to) {
    const change = without(await automations.load(caller, id), from, to);
    return change && automations.update(caller, id, change);
  },

  async release(tx, deleted) {
    for (const { row, fate } of await affected(tx, deleted)) {
      if (fate === 'deleted') continue;
      const { rule_id, channel_ids } = without(row, deleted) ?? {};
      const off = fate === 'kept' ? {} : { ...switchedOff(row, deleted), next_run_at: null };
      await tx.update(AutomationEntity, { id: row.id }, { rule_id, channel_ids, ...off });
      if (fate !== 'kept') await automations.withdraw(tx, row.id);
    }
  },
});

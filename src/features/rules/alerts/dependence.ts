import { LockMode } from '@mikro-orm/postgresql';
import type { Sql } from '../../../platform/database/index.js';
import { type Dependence, type Referent, replacing, switchedOff } from '../../accounts/index.js';
import { AlertRuleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type AlertRules, withinKey } from './rules.js';
import { alertRulesChanged, type RuleRow } from './schema.js';

async function rulesOn(
  sql: Sql,
  { kind, id }: Referent,
  lockMode?: LockMode.PESSIMISTIC_WRITE,
): Promise<RuleRow[]> {
  if (kind === 'alert_rule') return [];
  const where = kind === 'channel' ? { channel_ids: { $ne: null } } : { [`${kind}_id`]: id };
  const rows = await sql.em().find(AlertRuleEntity, where, { orderBy: { id: 'asc' }, lockMode });
  return kind === 'channel' ? rows.filter(({ channel_ids }) => channel_ids?.includes(id)) : rows;
}

const survives = (rule: RuleRow, { kind, id }: Referent): boolean =>
  kind === 'channel' && replacing(rule.channel_ids, id)?.length !== 0;

/** The rules that no longer fire once it is deleted. */
export async function rulesEndedBy(sql: Sql, on: Referent): Promise<number[]> {
  if (on.kind === 'alert_rule') return [on.id];
  return (await rulesOn(sql, on)).filter((rule) => !survives(rule, on)).map(({ id }) => id);
}

export const ruleDependence = ({ db, bus }: Needs<'db' | 'bus'>, rules: AlertRules): Dependence => ({
  async list(caller, on) {
    const own = (await rulesOn(db, on)).filter(
      (rule) => rule.owner_id === caller.userId && withinKey(caller, rule),
    );
    return own.map((rule) => ({
      ...rule,
      type: 'alert_rule',
      fate: survives(rule, on) ? 'kept' : 'switched_off',
    }));
  },

  async move(caller, rule_id, { kind, id }, to) {
    if (kind !== 'channel') return rules.change(caller, { rule_id, [`${kind}_id`]: to });
    const { channel_ids } = await rules.get(caller, rule_id);
    return rules.change(caller, { rule_id, channel_ids: replacing(channel_ids, id, to) });
  },

  async release(tx, deleted) {
    const { kind, id } = deleted;
    for (const rule of await rulesOn(tx, deleted, LockMode.PESSIMISTIC_WRITE)) {
      const without =
        kind === 'channel' ? { channel_ids: replacing(rule.channel_ids, id) } : { [`${kind}_id`]: null };
      const off = survives(rule, deleted) ? {} : switchedOff(rule, deleted);
      await tx.update(AlertRuleEntity, { id: rule.id }, { ...without, ...off });
    }
    tx.afterCommit(() => bus.publish(alertRulesChanged));
  },
});

import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { badRequest, forbidden } from '../../../domain/errors.js';
import { checkSpec, RULES, type RuleSpec } from '../../../domain/rules/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { badFields } from '../../../platform/procedure/index.js';
import { markDirty } from '../../../signals/index.js';
import { moveDependants, releaseDependants, stillMissing } from '../../accounts/index.js';
import {
  checkAction,
  openAction,
  publicAction,
  sealAction,
  withStoredSecrets,
} from '../command-queue/command-action.js';
import { AlertRuleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import {
  AlertRule,
  alertRule,
  alertRulesChanged,
  type Condition,
  type NewRule,
  type RuleChange,
  type RuleRow,
} from './schema.js';

type Target = Pick<RuleRow, 'vehicle_id' | 'group_id'>;

export function specOf({ type, threshold, geofence_id, params }: z.infer<typeof Condition>): RuleSpec {
  const spec = { type, threshold: threshold ?? null, geofence_id: geofence_id ?? null, params: params ?? {} };
  const problem = checkSpec(spec);
  if (problem) throw badFields([problem]);
  return spec;
}

/** A key that is limited to some vehicles has no say over the rules of others. */
export function withinKey(caller: Caller, { vehicle_id }: Target): boolean {
  const allowed = caller.key?.vehicleIds;
  return !allowed || (vehicle_id !== null && allowed.includes(vehicle_id));
}

function targetOf(caller: Caller, { vehicle_id = null, group_id = null }: Partial<Target>): Target {
  if ((vehicle_id === null) === (group_id === null)) throw badRequest('Give either vehicle_id or group_id.');
  if (!withinKey(caller, { vehicle_id, group_id }))
    throw forbidden('A key that is limited to vehicles cannot make a rule for a group.');
  return { vehicle_id, group_id };
}

/** The caller has checked the owner's rights, and publishes `alertRulesChanged`. */
export function insertRule(
  needs: Needs<'clock' | 'secrets'>,
  sql: Sql,
  ownerId: number,
  input: z.infer<typeof NewRule>,
): Promise<RuleRow> {
  const now = needs.clock.now();
  return sql.insert(AlertRuleEntity, {
    ...input,
    ...specOf(input),
    owner_id: ownerId,
    severity: input.severity ?? RULES[input.type].severity,
    command: input.command && sealAction(needs, input.command),
    active_since: now,
    created_at: formatTimestamp(now),
    updated_at: formatTimestamp(now),
  });
}

/** The rules as their owners read and write them. */
export class AlertRules {
  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'secrets' | 'directory' | 'offers'>) {}

  async list(caller: Caller, only?: number[]): Promise<AlertRule[]> {
    const rows = await this.needs.db
      .em()
      .find(AlertRuleEntity, { owner_id: caller.userId }, { orderBy: { id: 'asc' } });
    const listed: AlertRule[] = [];
    for (const row of rows.filter((one) => withinKey(caller, one))) {
      const watched =
        only && row.group_id ? await this.needs.directory.membersOf(row.group_id) : [row.vehicle_id];
      if (!only || only.some((id) => watched.includes(id))) listed.push(this.present(row));
    }
    return listed;
  }

  async get(caller: Caller, id: number): Promise<AlertRule> {
    return this.present(await this.find(caller, id));
  }

  async create(caller: Caller, input: z.infer<typeof NewRule>): Promise<AlertRule> {
    const target = targetOf(caller, input);
    specOf(input);
    if (input.command) await checkAction(this.needs, caller, await this.vehiclesOf(target), input.command);
    return this.announce(await insertRule(this.needs, this.needs.db, caller.userId, input));
  }

  async change(
    caller: Caller,
    { rule_id: id, command, vehicle_id, group_id, ...given }: z.infer<typeof RuleChange>,
  ): Promise<AlertRule> {
    const { needs } = this;
    const now = needs.clock.now();
    const old = await this.find(caller, id);
    const target = vehicle_id || group_id ? targetOf(caller, { vehicle_id, group_id }) : null;
    const row = { ...old, ...defined(given), ...target, updated_at: formatTimestamp(now) };
    const replaced = {
      // No place means any place, which a rule for one must never slip into.
      geofence: row.geofence_id !== null || !RULES[row.type].takes.includes('geofence_id'),
      channel: row.channel_ids?.length !== 0,
      vehicle: target,
      group: target,
    };
    row.missing = stillMissing(old.missing, replaced, row.enabled);
    const moved = row.vehicle_id !== old.vehicle_id || row.group_id !== old.group_id;
    if (command !== undefined) {
      const stored =
        old.command && needs.secrets.canOpen(old.command) ? [openAction(needs, old.command)] : [];
      const [action] = withStoredSecrets(command ? [command] : [], stored);
      row.command = action ? sealAction(needs, action) : null;
    }
    const restarts = moved || !isDeepStrictEqual(specOf(row), specOf(old)) || (row.enabled && !old.enabled);
    // Whoever changes when a command is sent needs the right to send it.
    if (row.command && (command || restarts))
      await checkAction(needs, caller, await this.vehiclesOf(row), openAction(needs, row.command));
    if (restarts) Object.assign(row, { revision: old.revision + 1, active_since: now });
    // Only what differs is written, so that a deletion which came between is not undone.
    const columns = Object.entries(row).filter(
      ([key, value]) => !isDeepStrictEqual(value, old[key as keyof RuleRow]),
    );
    const [changed] = await needs.db.update(AlertRuleEntity, { id }, Object.fromEntries(columns));
    return this.announce(changed ?? alertRule.missing());
  }

  async delete(caller: Caller, id: number, moveTo?: number): Promise<void> {
    const row = await this.find(caller, id);
    const { db, offers } = this.needs;
    await moveDependants(offers, caller, { kind: 'alert_rule', id }, moveTo);
    await db.transaction(async (tx) => {
      await releaseDependants(offers, tx, { kind: 'alert_rule', id, name: row.name });
      if ((await tx.em().nativeDelete(AlertRuleEntity, id)) === 0) alertRule.missing();
    });
    await this.announce(row);
  }

  private async find(caller: Caller, id: number): Promise<RuleRow> {
    const row = await this.needs.db.em().findOne(AlertRuleEntity, id);
    return row && withinKey(caller, row) ? row : alertRule.missing();
  }

  private async vehiclesOf({ vehicle_id, group_id }: Target): Promise<number[]> {
    if (group_id !== null) return this.needs.directory.membersOf(group_id);
    return vehicle_id === null ? [] : [vehicle_id];
  }

  private async announce(row: RuleRow): Promise<AlertRule> {
    const { db, bus, clock } = this.needs;
    bus.publish(alertRulesChanged);
    await markDirty(db, await this.vehiclesOf(row), clock.now());
    return this.present(row);
  }

  private present(row: RuleRow): AlertRule {
    return AlertRule.parse({
      ...row,
      command: row.command && publicAction(openAction(this.needs, row.command)),
    });
  }
}

import type { Condition } from '../../../domain/conditions.js';
import { nextRunAt } from '../../../domain/cron.js';
import { forbidden } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { type Missing, stillMissing } from '../../accounts/index.js';
import { checkAction, publicAction, withStoredSecrets } from '../command-queue/command-action.js';
import type { CommandQueue } from '../command-queue/queue.js';
import { AlertRuleEntity, AutomationEntity, type AutomationRow, AutomationRunEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type Action, type Automation, type AutomationInput, automation } from './schema.js';

type AutomationNeeds = Needs<'db' | 'clock' | 'secrets' | 'directory' | 'settings' | 'geofences'>;
type Columns = Omit<AutomationRow, 'id' | 'owner_id' | 'token_hash' | 'created_at' | 'missing'>;

interface Referents {
  /** Of its rule: null for a group's rule, and undefined when there is no such rule. */
  ruleVehicleId: number | null | undefined;
  geofenceIds: number[];
  /** It has lost its rule, and may be saved without one while it is off. */
  ruleless?: boolean;
}

export const originOf = (id: number): string => `automation:${id}`;

/** A key is held to its vehicles; a user keeps the right to remove what is theirs. */
export function ownedBy(
  { userId, key }: Caller,
  only?: number[],
): { owner_id: number; vehicle_id?: number[] } {
  const ids = only ?? key?.vehicleIds;
  return { owner_id: userId, ...(ids && { vehicle_id: [...ids] }) };
}

export async function skipPendingRuns(
  tx: Sql,
  reason: string,
  only?: { automation_id: number },
): Promise<void> {
  await tx
    .em()
    .nativeUpdate(AutomationRunEntity, { ...only, status: 'pending' }, { status: 'skipped', reason });
}

export class Automations {
  constructor(private readonly needs: AutomationNeeds & { commandQueue: CommandQueue }) {}

  /** Empty when the encryption key was lost. */
  actionsOf({ actions }: AutomationRow): Action[] {
    const { secrets } = this.needs;
    return actions !== null && secrets.canOpen(actions) ? JSON.parse(secrets.open(actions)) : [];
  }

  describe(row: AutomationRow, webhook_token: string | null = null): Automation {
    const actions = this.actionsOf(row).map((action) =>
      action.command ? { ...action, ...publicAction({ ...action, command: action.command }) } : action,
    );
    return { ...row, actions, webhook_token };
  }

  async list(caller: Caller, only?: number[]): Promise<Automation[]> {
    const rows = await this.needs.db
      .em()
      .find(AutomationEntity, ownedBy(caller, only), { orderBy: { id: 'asc' } });
    return rows.map((row) => this.describe(row));
  }

  async load(caller: Caller, id: number): Promise<AutomationRow> {
    const row = (await this.needs.db.em().findOne(AutomationEntity, id)) ?? automation.missing();
    if (caller.key?.vehicleIds?.includes(row.vehicle_id) === false)
      throw forbidden('The API key does not cover its vehicle.');
    return row;
  }

  async check(
    caller: Caller,
    input: AutomationInput,
    { ruleVehicleId, geofenceIds, ruleless }: Referents,
  ): Promise<void> {
    await this.needs.directory.assertMay(caller, input.vehicle_id, 'viewer');
    if (input.trigger === 'cron' && !input.cron) throw badField('cron', 'A cron trigger needs it');
    if (input.trigger === 'rule' && !ruleless) {
      if (ruleVehicleId === undefined)
        throw badField('rule_id', 'A rule trigger needs one of your alert rules');
      if ((ruleVehicleId ?? input.vehicle_id) !== input.vehicle_id)
        throw badField('rule_id', 'That rule watches another vehicle');
    }
    for (const [index, condition] of (input.conditions ?? []).entries()) {
      const fault = faultOf(condition, geofenceIds);
      if (fault) throw badField(`conditions.${index}.${fault[0]}`, fault[1]);
    }
    for (const [index, { type, command, params, message }] of input.actions.entries()) {
      if (type === 'notification') {
        if (!message) throw badField(`actions.${index}.message`, 'A notification needs it');
        if (command !== undefined || params)
          throw badField(`actions.${index}.command`, 'A notification takes none');
      } else if (command) await checkAction(this.needs, caller, [input.vehicle_id], { command, params });
      else throw badField(`actions.${index}.command`, 'Expected a name from GET /commands');
    }
  }

  /** Stores an automation that has been checked. It uses only `tx`. */
  add(
    tx: Sql,
    owner_id: number,
    zone: string,
    input: AutomationInput,
    token_hash?: string,
  ): Promise<AutomationRow> {
    const columns = this.columnsOf(input, zone);
    return tx.insert(AutomationEntity, { ...columns, owner_id, token_hash, created_at: columns.updated_at });
  }

  /** Checks the whole automation whatever changed, since a new trigger or condition also decides when commands run. */
  async save(caller: Caller, input: AutomationInput, old?: AutomationRow): Promise<Automation> {
    const { db, geofences, settings } = this.needs;
    const rule =
      input.trigger === 'rule' && input.rule_id
        ? await db.em().findOne(AlertRuleEntity, input.rule_id)
        : null;
    const geofenceIds = (await geofences.ofOwner(caller.userId)).map(({ id }) => id);
    const placesOf = (of?: Pick<AutomationInput, 'conditions'>): number[] =>
      of?.conditions?.flatMap(({ type, geofence_id }) => (type === 'place' && geofence_id) || []) ?? [];
    const lacks = (kind: Missing[number]['kind'], of?: { missing: Missing } | null): boolean =>
      of?.missing.some((each) => each.kind === kind) ?? false;
    const ruleless = input.trigger === 'rule' && !rule && lacks('alert_rule', old);
    const replaced = {
      alert_rule: !ruleless,
      geofence: placesOf(input).every((id) => geofenceIds.includes(id)) && !lacks('geofence', rule),
      channel: input.channel_ids?.length !== 0 && !lacks('channel', rule),
      group: !lacks('group', rule),
      vehicle: !lacks('vehicle', rule),
    };
    const missing = stillMissing(old?.missing ?? [], replaced, input.enabled ?? true);
    // While it is off, it may keep the place that it has lost.
    if (input.enabled === false) geofenceIds.push(...placesOf(old));
    await this.check(caller, input, { ruleVehicleId: rule?.vehicle_id, geofenceIds, ruleless });
    const token = input.trigger === 'webhook' && !old?.token_hash ? newToken('vtw_') : undefined;
    if (token && (caller.key || caller.impersonator))
      throw forbidden(
        'A webhook token is a credential: it cannot be made with an API key or while impersonating.',
      );
    const zone = await settings.timezoneOf(caller.userId);
    const hash = token && hashToken(token);
    if (!old) return this.describe(await this.add(db, caller.userId, zone, input, hash), token);
    const token_hash = input.trigger === 'webhook' ? hash : null;
    return this.describe(
      await this.change(old.id, { ...this.columnsOf(input, zone), token_hash, missing }),
      token,
    );
  }

  async update(caller: Caller, id: number, changes: Partial<AutomationInput>): Promise<Automation> {
    const old = await this.load(caller, id);
    const stored = this.actionsOf(old);
    const actions = changes.actions ? withStoredSecrets(changes.actions, stored) : stored;
    return this.save(caller, { ...old, ...defined(changes), actions }, old);
  }

  async toggle(caller: Caller, id: number, enabled?: boolean): Promise<Automation> {
    const old = await this.load(caller, id);
    if (enabled ?? !old.enabled) return this.update(caller, id, { enabled: true });
    // Unchecked, so that it works after its rule, place or rights have gone.
    const updated_at = formatTimestamp(this.needs.clock.now());
    return this.describe(await this.change(id, { enabled: false, next_run_at: null, updated_at }));
  }

  async delete(caller: Caller, id: number): Promise<void> {
    await this.load(caller, id);
    await this.needs.db.transaction(async (tx) => {
      await this.withdraw(tx, id);
      await tx.em().nativeDelete(AutomationEntity, id);
    });
  }

  /** Whoever starts it by hand needs the right to send its commands. */
  async loadToRun(caller: Caller, id: number): Promise<AutomationRow> {
    const row = await this.load(caller, id);
    await this.needs.directory.assertMay(caller, row.vehicle_id, 'viewer');
    for (const { command, params } of this.actionsOf(row))
      if (command) await checkAction(this.needs, caller, [row.vehicle_id], { command, params });
    return row;
  }

  async rotateToken(id: number): Promise<Automation> {
    const token = newToken('vtw_');
    const token_hash = hashToken(token);
    const [row] = await this.needs.db.update(AutomationEntity, { id, trigger: 'webhook' }, { token_hash });
    if (!row) throw badField('trigger', 'Only a webhook trigger has a token');
    return this.describe(row, token);
  }

  private columnsOf(input: AutomationInput, timezone: string): Columns {
    const { trigger, enabled = true } = input;
    const now = this.needs.clock.now();
    const cron = trigger === 'cron' ? (input.cron ?? null) : null;
    return {
      name: input.name,
      vehicle_id: input.vehicle_id,
      enabled,
      trigger,
      rule_id: trigger === 'rule' ? (input.rule_id ?? null) : null,
      cron,
      timezone,
      next_run_at: enabled ? nextRunAt(cron, timezone, now) : null,
      conditions: input.conditions ?? [],
      actions: this.needs.secrets.seal(JSON.stringify(input.actions)),
      channel_ids: input.channel_ids ?? null,
      updated_at: formatTimestamp(now),
    };
  }

  private change(id: number, changes: Partial<AutomationRow>): Promise<AutomationRow> {
    return this.needs.db.transaction(async (tx) => {
      await this.withdraw(tx, id);
      return (await tx.update(AutomationEntity, { id }, changes))[0] ?? automation.missing();
    });
  }

  /** Stops whatever was triggered and has not happened yet. */
  async withdraw(tx: Sql, automation_id: number): Promise<void> {
    await skipPendingRuns(tx, 'The automation was changed.', { automation_id });
    await this.needs.commandQueue.cancel(tx, originOf(automation_id));
  }
}

function faultOf(condition: Condition, geofenceIds: number[]): [field: string, message: string] | null {
  const { type, geofence_id, after, before, weekdays, field, operator = 'eq', value } = condition;
  if (type === 'place')
    return geofenceIds.includes(geofence_id ?? 0) ? null : ['geofence_id', 'Expected one of your geofences'];
  if (type === 'time') {
    if (!after && !before && !weekdays) return ['after', 'Expected after, before or weekdays'];
    return after && after === before ? ['before', 'Must differ from after'] : null;
  }
  if (!field) return ['field', 'Expected the name of a signal'];
  if (typeof value === 'number') return null;
  if (operator !== 'eq' && operator !== 'ne') return ['value', `${operator} needs a number`];
  return typeof value === 'string' || typeof value === 'boolean'
    ? null
    : ['value', 'Expected a number, text or boolean'];
}

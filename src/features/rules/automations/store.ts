import type { Condition } from '../../../domain/conditions.js';
import { nextRunAt } from '../../../domain/cron.js';
import { forbidden } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { badField, checkAction, publicAction } from '../command-queue/command-action.js';
import {
  type Action,
  type Automation,
  type AutomationInput,
  type AutomationRow,
  automation,
} from './schema.js';

export const originOf = (id: number): string => `automation:${id}`;

/** Empty when the encryption key was lost. */
export function actionsOf({ secrets }: Services, { actions }: AutomationRow): Action[] {
  return actions !== null && secrets.canOpen(actions) ? JSON.parse(secrets.open(actions)) : [];
}

export function toAutomation(
  services: Services,
  row: AutomationRow,
  token: string | null = null,
): Automation {
  const { owner_id: _owner, zone: _zone, token_hash: _hash, ...shown } = row;
  const actions = actionsOf(services, row).map((action) =>
    action.command ? { ...action, ...publicAction({ ...action, command: action.command }) } : action,
  );
  return { ...shown, actions, webhook_token: token };
}

export async function load({ services, caller }: CallContext, id: number): Promise<AutomationRow> {
  const row =
    (await services.db.query<AutomationRow>('select * from automations where id = $1', [id]))[0] ??
    automation.missing();
  // A key is held to its vehicles; a user keeps the right to remove what is theirs.
  if (caller.key?.vehicleIds?.includes(row.vehicle_id) === false)
    throw forbidden('The API key does not cover its vehicle.');
  return row;
}

/** Stops whatever was triggered and has not happened yet. */
export async function withdraw(services: Services, tx: Sql, id: number): Promise<void> {
  await tx.query(
    `update automation_runs set status = 'skipped', reason = 'The automation was changed.'
     where automation_id = $1 and status = 'pending'`,
    [id],
  );
  await services.commandQueue.cancel(tx, originOf(id));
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

interface Referents {
  /** Of its rule: null for a group's rule, and undefined when there is no such rule. */
  ruleVehicleId: number | null | undefined;
  geofenceIds: number[];
}

async function referentsOf({ services, caller }: CallContext, input: AutomationInput): Promise<Referents> {
  const [rule] = await services.db.query<{ vehicle_id: number | null }>(
    'select vehicle_id from alert_rules where id = $1',
    [input.rule_id],
  );
  const geofences = await services.geofences.ofOwner(caller.userId);
  return { ruleVehicleId: rule?.vehicle_id, geofenceIds: geofences.map(({ id }) => id) };
}

export async function checkAutomation(
  { services, caller }: Pick<CallContext, 'services' | 'caller'>,
  input: AutomationInput,
  { ruleVehicleId, geofenceIds }: Referents,
): Promise<void> {
  await services.directory.assertMay(caller, input.vehicle_id, 'viewer');
  if (input.trigger === 'cron' && !input.cron) throw badField('cron', 'A cron trigger needs it');
  if (input.trigger === 'rule') {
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
    } else if (command) await checkAction(services, caller, [input.vehicle_id], { command, params });
    else throw badField(`actions.${index}.command`, 'Expected a name from GET /commands');
  }
}

/** Checks the whole automation whatever changed, since a new trigger or condition also decides when commands run. */
export async function save(
  ctx: CallContext,
  input: AutomationInput,
  old?: AutomationRow,
): Promise<Automation> {
  const { services, caller } = ctx;
  await checkAutomation(ctx, input, await referentsOf(ctx, input));
  const { trigger, enabled = true } = input;
  const token = trigger === 'webhook' && !old?.token_hash ? newToken('vtw_') : null;
  if (token && (caller.key || caller.impersonator)) {
    throw forbidden(
      'A webhook token is a credential: it cannot be made with an API key or while impersonating.',
    );
  }
  const cron = trigger === 'cron' ? (input.cron ?? null) : null;
  const zone = (await services.settings.of(caller.userId)).timezone;
  const now = services.clock.now();
  const columns = {
    name: input.name,
    vehicle_id: input.vehicle_id,
    enabled,
    trigger,
    cron,
    zone,
    rule_id: trigger === 'rule' ? input.rule_id : null,
    next_run_at: enabled ? nextRunAt(cron, zone, now) : null,
    ...(token && { token_hash: hashToken(token) }),
    ...(trigger !== 'webhook' && { token_hash: null }),
    conditions: JSON.stringify(input.conditions ?? []),
    actions: services.secrets.seal(JSON.stringify(input.actions)),
    channel_ids: input.channel_ids ?? null,
    updated_at: formatTimestamp(now),
    ...(!old && { owner_id: caller.userId, created_at: formatTimestamp(now) }),
  };
  const names = Object.keys(columns).join(', ');
  const values = Object.values(columns);
  const slots = values.map((_, index) => `$${index + 1}`).join(', ');
  const [row] = await services.db.transaction(async (tx) => {
    if (!old)
      return tx.query<AutomationRow>(
        `insert into automations (${names}) values (${slots}) returning *`,
        values,
      );
    await withdraw(services, tx, old.id);
    return tx.query<AutomationRow>(
      `update automations set (${names}) = (${slots}) where id = $${values.length + 1} returning *`,
      [...values, old.id],
    );
  });
  return toAutomation(services, row ?? automation.missing(), token);
}

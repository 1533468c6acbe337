import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { badRequest, forbidden } from '../../../domain/errors.js';
import { checkSpec, defaultSeverity, type RuleSpec } from '../../../domain/rules/index.js';
import { DAY, formatTimestamp } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  period,
  periodInMicros,
  procedure,
  router,
  visible,
} from '../../../platform/procedure/index.js';
import { markDirty } from '../../../signals/index.js';
import { group, vehicle } from '../../accounts/index.js';
import { channel } from '../../notify/index.js';
import { geofence } from '../../places/index.js';
import { checkAction, openAction, publicAction, sealAction } from '../command-queue/command-action.js';
import {
  AlertRule,
  alertRule,
  alertRulesChanged,
  Condition,
  RuleInput,
  type RuleRow,
  Trial,
} from './schema.js';
import { tryRule } from './trial.js';

const tag = 'Alerts';
const ById = z.object({ rule_id: Id });
const REFERENCES = [geofence, { ...channel, param: 'channel_ids' }];
const COLUMNS =
  'name, type, threshold, vehicle_id, group_id, geofence_id, channel_ids, severity, params, command, enabled, revision, active_since, updated_at';
const FROM_JSON = 'from jsonb_populate_record(null::alert_rules, $2)';

type Target = Pick<RuleRow, 'vehicle_id' | 'group_id'>;

function present({ services }: CallContext, row: RuleRow): AlertRule {
  return AlertRule.parse({ ...row, command: row.command && publicAction(openAction(services, row.command)) });
}

export function specOf({ type, threshold, geofence_id, params }: z.infer<typeof Condition>): RuleSpec {
  const spec = { type, threshold: threshold ?? null, geofence_id: geofence_id ?? null, params: params ?? {} };
  const problem = checkSpec(spec);
  if (problem) throw badRequest(`${problem.field}: ${problem.message}`, { details: { fields: [problem] } });
  return spec;
}

/** A key that is limited to some vehicles has no say over the rules of others. */
function withinKey({ caller }: CallContext, { vehicle_id }: Target): boolean {
  const allowed = caller.key?.vehicleIds;
  return !allowed || (vehicle_id !== null && allowed.includes(vehicle_id));
}

async function find(ctx: CallContext, id: number): Promise<RuleRow> {
  const [row] = await ctx.services.db.query<RuleRow>('select * from alert_rules where id = $1', [id]);
  return row && withinKey(ctx, row) ? row : alertRule.missing();
}

async function vehiclesOf({ services }: CallContext, { vehicle_id, group_id }: Target): Promise<number[]> {
  if (group_id !== null) return services.directory.membersOf(group_id);
  return vehicle_id === null ? [] : [vehicle_id];
}

async function write(ctx: CallContext, sql: string, values: unknown[]): Promise<AlertRule> {
  const { db, bus, clock } = ctx.services;
  const row = (await db.query<RuleRow>(`${sql} returning *`, values))[0] ?? alertRule.missing();
  bus.publish(alertRulesChanged);
  await markDirty(db, await vehiclesOf(ctx, row), clock.now());
  return present(ctx, row);
}

export const alertRulesRouter = router({
  list: procedure({ tag, summary: 'List your alert rules', route: 'GET /alerts/rules', access: can.read() })
    .output(z.array(AlertRule))
    .query(async ({ ctx }) => {
      const rows = await ctx.services.db.query<RuleRow>(
        'select * from alert_rules where owner_id = $1 order by id',
        [ctx.caller.userId],
      );
      return rows.filter((row) => withinKey(ctx, row)).map((row) => present(ctx, row));
    }),

  get: procedure({
    tag,
    summary: 'Get an alert rule',
    route: 'GET /alerts/rules/{rule_id}',
    access: can.read(alertRule),
  })
    .input(ById)
    .output(AlertRule)
    .query(async ({ ctx, input }) => present(ctx, await find(ctx, input.rule_id))),

  create: procedure({
    tag,
    summary: 'Create an alert rule for a vehicle or a group',
    route: 'POST /alerts/rules',
    status: 201,
    access: can.write(visible(vehicle), visible(group), ...REFERENCES),
  })
    .input(RuleInput.extend({ vehicle_id: Id.optional(), group_id: Id.optional() }))
    .output(AlertRule)
    .mutation(async ({ ctx, input }) => {
      const { services, caller } = ctx;
      const target = { vehicle_id: input.vehicle_id ?? null, group_id: input.group_id ?? null };
      if ((target.vehicle_id === null) === (target.group_id === null))
        throw badRequest('Give either vehicle_id or group_id.');
      if (!withinKey(ctx, target))
        throw forbidden('A key that is limited to vehicles cannot make a rule for a group.');
      const spec = specOf(input);
      if (input.command) await checkAction(services, caller, await vehiclesOf(ctx, target), input.command);
      const now = services.clock.now();
      const row = {
        ...input,
        ...spec,
        severity: input.severity ?? defaultSeverity(input.type),
        command: input.command && sealAction(services, input.command),
        enabled: input.enabled ?? true,
        revision: 0,
        active_since: now,
        updated_at: formatTimestamp(now),
      };
      const sql = `insert into alert_rules (owner_id, created_at, ${COLUMNS}) select $1, updated_at, ${COLUMNS} ${FROM_JSON}`;
      return write(ctx, sql, [caller.userId, JSON.stringify(row)]);
    }),

  update: procedure({
    tag,
    summary: 'Change an alert rule',
    description: 'Fields that are left out stay as they are. A new condition starts afresh.',
    route: 'PUT /alerts/rules/{rule_id}',
    access: can.write(alertRule, ...REFERENCES),
  })
    .input(RuleInput.partial().extend(ById.shape))
    .output(AlertRule)
    .mutation(async ({ ctx, input }) => {
      const { services, caller } = ctx;
      const old = await find(ctx, input.rule_id);
      const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined));
      const row: RuleRow = { ...old, ...given, updated_at: formatTimestamp(services.clock.now()) };
      const restarts = !isDeepStrictEqual(specOf(row), specOf(old)) || (row.enabled && !old.enabled);
      // Whoever changes when a command is sent needs the right to send it.
      if (row.command && (input.command || restarts)) {
        const action = input.command ?? openAction(services, row.command);
        await checkAction(services, caller, await vehiclesOf(ctx, row), action);
        row.command = sealAction(services, action);
      }
      if (restarts) Object.assign(row, { revision: old.revision + 1, active_since: services.clock.now() });
      return write(
        ctx,
        `update alert_rules set (${COLUMNS}) = (select ${COLUMNS} ${FROM_JSON}) where id = $1`,
        [old.id, JSON.stringify(row)],
      );
    }),

  delete: procedure({
    tag,
    summary: 'Delete an alert rule',
    route: 'DELETE /alerts/rules/{rule_id}',
    access: can.write(alertRule),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await write(ctx, 'delete from alert_rules where id = $1', [(await find(ctx, input.rule_id)).id]);
      return { message: 'The rule was deleted.' };
    }),

  preview: procedure({
    tag,
    summary: 'Show when a rule would have fired',
    description: 'By default over the last 30 days. Nothing is stored or sent.',
    route: 'POST /alerts/rules/preview',
    access: can.read(vehicle, geofence),
  })
    .input(Condition.extend({ vehicle_id: Id, ...period }))
    .output(Trial)
    .query(({ ctx: { services, caller }, input }) => {
      if (input.type === 'budget' || input.type === 'connection_broken')
        throw badRequest(`type: ${input.type} has no history to try.`);
      const range = periodInMicros(input);
      const to = Math.min(range.to ?? Infinity, services.clock.now() + 1);
      const from = range.from ?? to - 30 * DAY;
      if (from >= to || to - from > 366 * DAY)
        throw badRequest('from: Expected a time in the year before `to`.');
      return tryRule(services, specOf(input), {
        ownerId: caller.userId,
        vehicleId: input.vehicle_id,
        from,
        to,
      });
    }),
});

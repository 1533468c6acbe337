import type { Loaded } from '@mikro-orm/postgresql';
import { localDate, startOfDay } from '../../../domain/calendar.js';
import { holds } from '../../../domain/conditions.js';
import { nextRun } from '../../../domain/cron.js';
import { DAY, formatTimestamp, toMicros } from '../../../domain/time.js';
import { defined } from '../../../platform/database/index.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import {
  type CallContext,
  findPage,
  listOrder,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { describeMissing, type FleetFilter, filteredVehicleIds } from '../../accounts/index.js';
import { type CommandQueue, EXPIRY } from '../command-queue/queue.js';
import {
  AlertRuleEntity,
  AutomationEntity,
  type AutomationRow,
  AutomationRunEntity,
  CommandJobEntity,
  QueuedCommandEntity,
  type RunRow,
} from '../entities.js';
import type { Needs } from '../needs.js';
import { type Automations, originOf, ownedBy } from './automations.js';
import { outcomeOf, reportFailure, UNHEARD } from './failures.js';
import type { DryRun, Run } from './schema.js';

const HISTORY = 90 * DAY;

const ORDER = listOrder('automation runs', { id: 'int desc' });

type RunNeeds = Needs<'db' | 'clock' | 'directory' | 'settings' | 'live' | 'geofences' | 'outbox'>;
type Filter = Period & PageInput & FleetFilter & { automation_id?: number };

export class Runs {
  constructor(private readonly needs: RunNeeds & { automations: Automations; commandQueue: CommandQueue }) {}

  async history(ctx: CallContext, filter: Filter): Promise<Run[]> {
    const { db } = this.needs;
    const automation = ownedBy(ctx.caller, filteredVehicleIds(ctx.caller, filter));
    const where = defined({ automation, automation_id: filter.automation_id, triggered_at: within(filter) });
    const runs = await findPage(ctx, ORDER, filter, {
      db,
      entity: AutomationRunEntity,
      where,
      populate: ['automation'],
    });
    const run_id = runs.map(({ id }) => id);
    const commands = await db.em().find(QueuedCommandEntity, { run_id }, { orderBy: { id: 'asc' } });
    return runs.map((run) => {
      const own = commands.filter((command) => command.run_id === run.id);
      const { vehicle_id } = (run as Loaded<RunRow, 'automation'>).automation.$;
      return { ...run, ...outcomeOf(run, own), vehicle_id, commands: own };
    });
  }

  async prune(): Promise<void> {
    const old = { triggered_at: { $lt: formatTimestamp(this.needs.clock.now() - HISTORY) } };
    await this.needs.db.em().nativeDelete(AutomationRunEntity, old);
    await this.needs.db.em().nativeDelete(QueuedCommandEntity, old);
    await this.needs.db.em().nativeDelete(CommandJobEntity, { created_at: old.triggered_at });
  }

  /** What the automation would do now. It changes nothing. */
  async dryRun(row: AutomationRow): Promise<DryRun> {
    const [verdict, idle] = [await this.assess(row), await this.whyIdle(row)];
    return idle ? { ...verdict, would_run: false, reason: idle } : verdict;
  }

  /** Why its trigger would not start it today. */
  private async whyIdle(row: AutomationRow): Promise<string | null> {
    const { db, clock, settings, directory } = this.needs;
    const [lack] = row.missing;
    if (lack) return `It is switched off. ${describeMissing(lack)}`;
    if (!row.enabled) return 'It is switched off.';
    if (row.trigger === 'webhook') return row.token_hash ? null : 'Its webhook has no token.';
    if (row.cron !== null) {
      const zone = await settings.timezoneOf(row.owner_id);
      const today = localDate(clock.now(), zone);
      const first = nextRun(row.cron, zone, startOfDay(today, zone) - 1);
      return first !== null && localDate(first, zone) === today ? null : 'Today is not one of its days.';
    }
    const rule = row.rule_id === null ? null : await db.em().findOne(AlertRuleEntity, row.rule_id);
    if (!rule) return 'Its rule was deleted.';
    if (!rule.enabled) return `Its rule “${rule.name}” is switched off.`;
    const watched = rule.group_id === null ? [rule.vehicle_id] : await directory.membersOf(rule.group_id);
    return watched.includes(row.vehicle_id) ? null : `Its rule “${rule.name}” does not watch this car.`;
  }

  /** What it would do once triggered. `broken` is a refusal that no condition explains. */
  private async assess(row: AutomationRow): Promise<DryRun & { broken?: true }> {
    const { clock, directory, settings, live, geofences, automations } = this.needs;
    const { actions } = automations.describe(row);
    const refusal = (reason: string): DryRun & { broken: true } => ({
      broken: true,
      would_run: false,
      reason,
      conditions: [],
      actions,
      commands_blocked: null,
    });
    const owner = await directory.callerFor(row.owner_id);
    if (!owner || !(await directory.may(owner, row.vehicle_id, 'viewer')))
      return refusal('Its owner no longer has access to the vehicle.');
    if (actions.length === 0)
      return refusal('Its actions were lost with the encryption key. Save them again.');

    const situation = {
      now: clock.now(),
      timezone: (await settings.of(row.owner_id)).timezone,
      values: await live.of(row.vehicle_id),
      geofences: await geofences.ofOwner(row.owner_id),
    };
    const conditions = row.conditions.map((condition) => ({
      ...condition,
      holds: holds(condition, situation),
    }));
    const unmet = conditions.find((condition) => !condition.holds);
    const reason = unmet
      ? `The condition on ${unmet.field ?? unmet.type} ${unmet.holds === null ? 'has no known value' : 'does not hold'}.`
      : null;
    let blocked: string | null = null;
    if (actions.some(({ command }) => command)) {
      if (!(await directory.may(owner, row.vehicle_id, 'driver')))
        blocked = 'Its owner may not command the vehicle.';
      else if ((await settings.install()).suspended) blocked = 'Calls to the vendor are suspended.';
    }
    return { would_run: !unmet, reason, conditions, actions, commands_blocked: blocked };
  }

  /** It takes the runs of the car's other automations too, so that the commands keep their triggers' order. */
  async performPending(automationId: number, stopping: AbortSignal): Promise<undefined> {
    const own = await this.needs.db.em().findOne(AutomationEntity, automationId);
    if (!own) return;
    const runs = await this.needs.db
      .em()
      .find(
        AutomationRunEntity,
        { status: 'pending', automation: { vehicle_id: own.vehicle_id } },
        { populate: ['automation'], orderBy: { id: 'asc' } },
      );
    const nameOf = (run: RunRow): string => `automation ${run.automation_id}`;
    await forEachSettled(runs, { nameOf, stopping }, (run) => this.perform(run.automation.$, run));
  }

  private async perform(row: AutomationRow, run: RunRow): Promise<void> {
    const { id: runId, triggered_at } = run;
    const { db, clock, automations, commandQueue, outbox } = this.needs;
    const at = toMicros(triggered_at);
    const expired = clock.now() >= at + EXPIRY;
    const { reason, broken } = expired
      ? { reason: 'It could not start within 2 minutes.', broken: true }
      : await this.assess(run.ignore_conditions ? { ...row, conditions: [] } : row);
    const status = expired ? 'expired' : reason ? 'skipped' : 'ran';
    const whose = { ownerId: row.owner_id, vehicleId: row.vehicle_id };
    await db.transaction(async (tx) => {
      const [won] = await tx.update(
        AutomationRunEntity,
        { id: runId, status: 'pending' },
        { status, reason },
      );
      if (won && broken && reason) await reportFailure(this.needs, tx, runId, reason);
      if (won?.status !== 'ran') return;
      let unheard = false;
      for (const { command, params, message = '' } of automations.actionsOf(row)) {
        if (command)
          await commandQueue.queueCommand(tx, {
            ...whose,
            command,
            params,
            origin: originOf(row.id),
            at,
            runId,
          });
        else {
          const takers = await outbox.enqueue(tx, {
            ...whose,
            channelIds: row.channel_ids,
            title: row.name,
            text: message,
            severity: 'info',
            event: 'automation',
            data: { automation_id: row.id, run_id: runId, vehicle_id: row.vehicle_id },
          });
          unheard = takers === 0;
        }
      }
      if (unheard) await tx.update(AutomationRunEntity, { id: runId }, { reason: UNHEARD });
    });
  }
}

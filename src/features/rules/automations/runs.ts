import type { Loaded } from '@mikro-orm/postgresql';
import { holds } from '../../../domain/conditions.js';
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
import { type FleetFilter, filteredVehicleIds } from '../../accounts/index.js';
import { type CommandQueue, EXPIRY } from '../command-queue/queue.js';
import {
  AutomationEntity,
  type AutomationRow,
  AutomationRunEntity,
  CommandJobEntity,
  QueuedCommandEntity,
  type RunRow,
} from '../entities.js';
import type { Needs } from '../needs.js';
import { type Automations, originOf, ownedBy } from './automations.js';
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
    return runs.map((run) => ({
      ...run,
      vehicle_id: (run as Loaded<RunRow, 'automation'>).automation.$.vehicle_id,
      commands: commands.filter((command) => command.run_id === run.id),
    }));
  }

  async prune(): Promise<void> {
    const old = { triggered_at: { $lt: formatTimestamp(this.needs.clock.now() - HISTORY) } };
    await this.needs.db.em().nativeDelete(AutomationRunEntity, old);
    await this.needs.db.em().nativeDelete(QueuedCommandEntity, old);
    await this.needs.db.em().nativeDelete(CommandJobEntity, { created_at: old.triggered_at });
  }

  /** What the automation would do now. It changes nothing. */
  async assess(row: AutomationRow): Promise<DryRun> {
    const { clock, directory, settings, live, geofences, automations } = this.needs;
    const { actions } = automations.describe(row);
    const refusal = (reason: string): DryRun => ({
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

  private async perform(row: AutomationRow, { id: runId, triggered_at }: RunRow): Promise<void> {
    const { db, clock, automations, commandQueue, outbox } = this.needs;
    const at = toMicros(triggered_at);
    const expired = clock.now() >= at + EXPIRY;
    const reason = expired ? 'It could not start within 2 minutes.' : (await this.assess(row)).reason;
    const status = expired ? 'expired' : reason ? 'skipped' : 'ran';
    const whose = { ownerId: row.owner_id, vehicleId: row.vehicle_id };
    await db.transaction(async (tx) => {
      const [won] = await tx.update(
        AutomationRunEntity,
        { id: runId, status: 'pending' },
        { status, reason },
      );
      if (won?.status !== 'ran') return;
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
        else
          await outbox.enqueue(tx, {
            ...whose,
            channelIds: row.channel_ids,
            title: row.name,
            text: message,
            severity: 'info',
            event: 'automation',
            data: { automation_id: row.id, run_id: runId, vehicle_id: row.vehicle_id },
          });
      }
    });
  }
}

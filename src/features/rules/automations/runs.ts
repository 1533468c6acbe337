import { holds } from '../../../domain/conditions.js';
import { toMicros } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { EXPIRY } from '../command-queue/queue.js';
import type { AutomationRow, DryRun } from './schema.js';
import { actionsOf, originOf, toAutomation } from './store.js';

/** What the automation would do now. It changes nothing. */
export async function assess(services: Services, row: AutomationRow): Promise<DryRun> {
  const { directory, settings } = services;
  const { actions } = toAutomation(services, row);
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
  if (actions.length === 0) return refusal('Its actions were lost with the encryption key. Save them again.');

  const situation = {
    now: services.clock.now(),
    timezone: (await settings.of(row.owner_id)).timezone,
    values: await services.live.of(row.vehicle_id),
    geofences: await services.geofences.ofOwner(row.owner_id),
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

type PendingRun = AutomationRow & { run_id: number; triggered_at: string };

async function perform(services: Services, run: PendingRun): Promise<void> {
  const { run_id: runId, owner_id: ownerId, vehicle_id: vehicleId } = run;
  const at = toMicros(run.triggered_at);
  const expired = services.clock.now() >= at + EXPIRY;
  const reason = expired ? 'It could not start within 2 minutes.' : (await assess(services, run)).reason;
  const status = expired ? 'expired' : reason ? 'skipped' : 'ran';
  await services.db.transaction(async (tx) => {
    const claimed = await tx.query(
      `update automation_runs set status = $2, reason = $3 where id = $1 and status = 'pending' returning id`,
      [runId, status, reason],
    );
    if (claimed.length === 0 || status !== 'ran') return;
    for (const { command, params, message = '' } of actionsOf(services, run)) {
      if (command)
        await services.commandQueue.queueCommand(tx, {
          ownerId,
          vehicleId,
          command,
          params,
          origin: originOf(run.id),
          at,
          runId,
        });
      else
        await services.outbox.enqueue(tx, {
          ownerId,
          vehicleId,
          channelIds: run.channel_ids,
          title: run.name,
          text: message,
          severity: 'info',
          event: 'automation',
          data: { automation_id: run.id, run_id: runId, vehicle_id: vehicleId },
        });
    }
  });
  if (status === 'ran') services.outbox.wake();
}

export async function performPendingRuns(services: Services): Promise<void> {
  const pending = await services.db.query<PendingRun>(
    `select a.*, r.id as run_id, r.triggered_at from automation_runs r join automations a on a.id = r.automation_id
     where r.status = 'pending' order by r.id limit 500`,
  );
  for (const run of pending) {
    await perform(services, run).catch((err: unknown) =>
      services.log.error({ err, automation: run.id }, 'An automation could not run'),
    );
  }
}

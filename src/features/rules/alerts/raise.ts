import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { Hook } from '../../module.js';
import type { Triggers } from '../automations/triggers.js';
import { openAction } from '../command-queue/command-action.js';
import type { CommandQueue } from '../command-queue/queue.js';
import { AlertEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { CausedFiring } from './run.js';
import { Alert, alertRaised, type RuleRow } from './schema.js';

const FRESH: Micros = 2 * MINUTE;

/** Whether Voltrail has itself paused the car's charging, which is then no interruption. */
export const chargePauses = new Hook<(tx: Sql, vehicleId: number) => Promise<boolean>>();

export type RaiseNeeds = Needs<'clock' | 'bus' | 'live' | 'secrets' | 'outbox' | 'offers'> & {
  commandQueue: CommandQueue;
  triggers: Triggers;
};

/** Writes the alert with its deliveries and commands. */
export async function raise(
  needs: RaiseNeeds,
  tx: Sql,
  rule: RuleRow,
  vehicleId: number,
  { at, causedAt, message, data }: CausedFiring,
): Promise<void> {
  const { clock, bus, live, outbox, commandQueue } = needs;
  const { id: ruleId, owner_id: ownerId, type, severity } = rule;
  if (type === 'charge_interrupted')
    for (const isPaused of needs.offers.of(chargePauses)) if (await isPaused(tx, vehicleId)) return;
  const now = clock.now();
  const source = { owner_id: ownerId, vehicle_id: vehicleId, rule_id: ruleId };
  const times = { occurred_at: formatTimestamp(Math.round(at)), created_at: formatTimestamp(now) };
  const alert = Alert.parse(
    await tx.insert(AlertEntity, { ...source, ...times, type, severity, message, data }),
  );
  await outbox.enqueue(tx, {
    ownerId,
    channelIds: rule.channel_ids,
    vehicleId,
    alertId: alert.id,
    type,
    title: rule.name,
    text: message,
    severity,
    event: 'alert',
    data: alert,
  });
  // A timer may run out long after the car was last heard.
  const heardAt = Math.max(...[...live.peek(vehicleId).values()].map(({ ts }) => ts));
  const fresh = now - Math.min(causedAt, heardAt) < FRESH;
  if (fresh && rule.command) {
    const action = openAction(needs, rule.command);
    await commandQueue.queueCommand(tx, { ownerId, vehicleId, ...action, origin: `rule:${ruleId}`, at });
  }
  if (fresh) await needs.triggers.byAlert(tx, source, at);
  tx.afterCommit(() => bus.publish(alertRaised, { ownerId, alert }));
}

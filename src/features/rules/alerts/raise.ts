import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import { openAction } from '../command-queue/command-action.js';
import type { Firing } from './run.js';
import { Alert, alertRaised, type RuleRow } from './schema.js';

const FRESH: Micros = 2 * MINUTE;

/** Writes the alert with its deliveries and commands. What it returns runs after the commit. */
export async function raise(
  services: Services,
  tx: Sql,
  rule: RuleRow,
  vehicleId: number,
  { at, causedAt, message, data }: Firing,
): Promise<() => void> {
  const { id: ruleId, owner_id: ownerId, type, severity } = rule;
  const now = services.clock.now();
  const [row] = await tx.query(
    `insert into alerts (owner_id, vehicle_id, rule_id, type, severity, message, data, occurred_at, created_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9) returning *`,
    [
      ownerId,
      vehicleId,
      ruleId,
      type,
      severity,
      message,
      JSON.stringify(data),
      formatTimestamp(Math.round(at)),
      formatTimestamp(now),
    ],
  );
  const alert = Alert.parse(row);
  const alertId = alert.id;
  await services.outbox.enqueue(tx, {
    ownerId,
    channelIds: rule.channel_ids,
    vehicleId,
    alertId,
    type,
    title: rule.name,
    text: message,
    severity,
    event: 'alert',
    data: alert,
  });
  // A timer may run out long after the car was last heard.
  const heardAt = Math.max(...[...services.live.peek(vehicleId).values()].map(({ ts }) => ts));
  const fresh = now - Math.min(causedAt, heardAt) < FRESH;
  if (fresh && rule.command) {
    const action = openAction(services, rule.command);
    await services.commandQueue.queueCommand(tx, {
      ownerId,
      vehicleId,
      ...action,
      origin: `rule:${ruleId}`,
      at,
    });
  }
  for (const listener of services.alerts.listeners)
    await listener(tx, { alertId, ruleId, ownerId, vehicleId, at, message, fresh });
  return () => services.bus.publish(alertRaised, { ownerId, alert });
}

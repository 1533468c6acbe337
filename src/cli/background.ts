import { HOUR, MINUTE } from '../domain/time.js';
import { pruneAuditLog } from '../features/accounts/audit/store.js';
import { startPolling } from '../features/connection/polling/index.js';
import { startStreamUpkeep } from '../features/connection/streaming/background.js';
import { pruneApiLogs } from '../features/connection/usage/call-log.js';
import { FLUSH_INTERVAL } from '../features/connection/usage/meter.js';
import { startCostUpkeep } from '../features/costs/charging/upkeep.js';
import { pollGasPriceIfDue } from '../features/costs/gas-price/prices.js';
import { pruneChat } from '../features/helix/chat/proposals.js';
import { enforceRetention } from '../features/history/timeline/retention.js';
import { startHomeAssistant } from '../features/integrations/home-assistant/lead.js';
import { pruneDeliveries } from '../features/notify/deliveries/retention.js';
import { runDueSchedules } from '../features/notify/digests/run.js';
import { startPlaceUpkeep } from '../features/places/names/upkeep.js';
import { startAlertUpkeep } from '../features/rules/alerts/upkeep.js';
import { startAutomations } from '../features/rules/automations/upkeep.js';
import { startBackups } from '../features/transfer/backups/runner.js';
import { startExports } from '../features/transfer/exports/upkeep.js';
import { startImportJobs } from '../features/transfer/imports/jobs.js';
import { vacuumChangedTables } from '../platform/database/index.js';
import type { Services } from '../platform/services.js';
import { mirrorLiveState, pruneDeadLetters } from '../signals/index.js';

/** The work that only the server does, and no subcommand. */
export function startBackgroundWork(services: Services): void {
  const { db, bus, jobs, worker, live } = services;
  startAutomations(services);
  worker.start();
  startImportJobs(services);
  startPlaceUpkeep(services);
  startAlertUpkeep(services);
  startPolling(services);
  startCostUpkeep(services);
  startStreamUpkeep(services);
  startExports(services);
  startHomeAssistant(services);
  startBackups(services);
  if (bus.redis) mirrorLiveState(services, live, bus.redis);
  jobs.start({
    name: 'packing',
    every: 10 * MINUTE,
    exclusive: true,
    run: (stop) => services.signalLog.compact(stop),
  });
  jobs.start({
    name: 'signal-retention',
    every: 6 * HOUR,
    exclusive: true,
    run: (stop) => enforceRetention(services, stop),
  });
  jobs.start({ name: 'dead-letter-cap', every: MINUTE, exclusive: true, run: () => pruneDeadLetters(db) });
  jobs.start({
    name: 'audit-retention',
    every: HOUR,
    exclusive: true,
    run: (stopping) => pruneAuditLog(services, stopping),
  });
  jobs.start({ name: 'api-usage', every: FLUSH_INTERVAL, run: () => services.usage.flush() });
  jobs.start({ name: 'api-log-retention', every: HOUR, exclusive: true, run: () => pruneApiLogs(services) });
  jobs.start({
    name: 'token-refresh',
    every: MINUTE,
    exclusive: true,
    run: () => services.vendor.links.refreshDue(),
  });
  jobs.start({
    name: 'gas-price',
    every: HOUR,
    exclusive: true,
    run: (stop) => pollGasPriceIfDue(services, stop),
  });
  if (services.config.AI_FEATURES.includes('chat'))
    jobs.start({ name: 'chat-expiry', every: MINUTE, exclusive: true, run: () => pruneChat(services) });
  services.outbox.start(services);
  jobs.start({ name: 'schedules', every: MINUTE / 4, run: () => runDueSchedules(services) });
  jobs.start({
    name: 'notification-retention',
    every: HOUR,
    exclusive: true,
    run: () => pruneDeliveries(services),
  });
  if (db.embedded) jobs.start({ name: 'vacuum', every: 5 * MINUTE, run: () => vacuumChangedTables(db) });
}

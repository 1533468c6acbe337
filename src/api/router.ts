import { apiKeysRouter } from '../features/accounts/api-keys/router.js';
import { auditRouter } from '../features/accounts/audit/router.js';
import { settingsRouter } from '../features/accounts/settings/router.js';
import { groupsRouter } from '../features/accounts/sharing/groups.js';
import { sharesRouter } from '../features/accounts/sharing/shares.js';
import { totpRouter } from '../features/accounts/totp/router.js';
import { impersonationRouter } from '../features/accounts/users/impersonation.js';
import { ownersRouter } from '../features/accounts/users/owners.js';
import { usersRouter } from '../features/accounts/users/router.js';
import { commandsRouter } from '../features/connection/commands/router.js';
import { doctorRouter } from '../features/connection/doctor/router.js';
import { authRouter } from '../features/connection/link/auth-router.js';
import { linkedVehiclesRouter } from '../features/connection/link/vehicles-router.js';
import { partnerRouter } from '../features/connection/partner/router.js';
import { pollingRouter } from '../features/connection/polling/router.js';
import { streamErrorsRouter } from '../features/connection/streaming/errors-router.js';
import { streamingRouter } from '../features/connection/streaming/router.js';
import { apiLogsRouter, apiUsageRouter } from '../features/connection/usage/router.js';
import { costsRouter } from '../features/costs/charging/router.js';
import { gasPriceRouter } from '../features/costs/gas-price/router.js';
import { aiRouter } from '../features/helix/ai/router.js';
import { chatbotRouter } from '../features/helix/chat/router.js';
import { aiRulesRouter } from '../features/helix/drafts/rules-router.js';
import { summariesRouter } from '../features/helix/drafts/summaries-router.js';
import { chargingRouter } from '../features/history/charging/router.js';
import { driveLinksRouter } from '../features/history/drive-links/router.js';
import { drivesRouter } from '../features/history/drives/router.js';
import { logbookRouter } from '../features/history/logbook/router.js';
import { repairRouter } from '../features/history/repair/router.js';
import { statesRouter } from '../features/history/states/router.js';
import { tripsRouter } from '../features/history/trips/router.js';
import { analyticsRouter } from '../features/insight/analytics/router.js';
import { batteryRouter } from '../features/insight/battery/router.js';
import { mileageRouter } from '../features/insight/mileage/router.js';
import { vampireDrainRouter } from '../features/insight/vampire-drain/router.js';
import { eventsRouter } from '../features/integrations/events/router.js';
import { channelsRouter } from '../features/notify/channels/router.js';
import { deliveriesRouter } from '../features/notify/deliveries/router.js';
import { schedulesRouter } from '../features/notify/digests/router.js';
import { geofencesRouter } from '../features/places/geofences/router.js';
import { locationsRouter } from '../features/places/names/router.js';
import { alertsRouter } from '../features/rules/alerts/router.js';
import { alertRulesRouter } from '../features/rules/alerts/rules-router.js';
import { automationsRouter } from '../features/rules/automations/router.js';
import { devToolsRouter } from '../features/system/dev-tools.js';
import { systemRouter } from '../features/system/router.js';
import { portableRouter } from '../features/transfer/account/router.js';
import { backupConfigsRouter } from '../features/transfer/backups/configs-router.js';
import { backupsRouter } from '../features/transfer/backups/runs-router.js';
import { exportJobsRouter } from '../features/transfer/exports/jobs-router.js';
import { exportsRouter } from '../features/transfer/exports/router.js';
import { scheduledExportsRouter } from '../features/transfer/exports/schedules-router.js';
import { importsRouter } from '../features/transfer/imports/router.js';
import { vehiclesRouter } from '../features/vehicles/fleet/router.js';
import { readingRouters } from '../features/vehicles/readings/router.js';
import { softwareUpdatesRouter } from '../features/vehicles/software-updates/router.js';
import { telemetryRouter } from '../features/vehicles/telemetry/router.js';
import { signalsRouter } from '../features/vehicles/telemetry/signals-router.js';
import { router } from '../platform/procedure/index.js';

export const appRouter = router({
  vehicles: vehiclesRouter,
  auth: authRouter,
  linkedVehicles: linkedVehiclesRouter,
  partner: partnerRouter,
  streaming: streamingRouter,
  streamErrors: streamErrorsRouter,
  doctor: doctorRouter,
  polling: pollingRouter,
  commands: commandsRouter,
  drives: drivesRouter,
  logbook: logbookRouter,
  driveLinks: driveLinksRouter,
  vampireDrain: vampireDrainRouter,
  analytics: analyticsRouter,
  mileage: mileageRouter,
  states: statesRouter,
  trips: tripsRouter,
  charging: chargingRouter,
  costs: costsRouter,
  battery: batteryRouter,
  signals: signalsRouter,
  telemetry: telemetryRouter,
  events: eventsRouter,
  users: usersRouter,
  impersonation: impersonationRouter,
  owners: ownersRouter,
  groups: groupsRouter,
  shares: sharesRouter,
  audit: auditRouter,
  apiKeys: apiKeysRouter,
  settings: settingsRouter,
  portable: portableRouter,
  apiUsage: apiUsageRouter,
  apiLogs: apiLogsRouter,
  totp: totpRouter,
  ...readingRouters,
  softwareUpdates: softwareUpdatesRouter,
  system: systemRouter,
  devTools: devToolsRouter,
  alerts: alertsRouter,
  alertRules: alertRulesRouter,
  geofences: geofencesRouter,
  locations: locationsRouter,
  deliveries: deliveriesRouter,
  schedules: schedulesRouter,
  automations: automationsRouter,
  gasPrice: gasPriceRouter,
  exports: exportsRouter,
  exportJobs: exportJobsRouter,
  scheduledExports: scheduledExportsRouter,
  channels: channelsRouter,
  chatbot: chatbotRouter,
  repair: repairRouter,
  imports: importsRouter,
  backups: backupsRouter,
  backupConfigs: backupConfigsRouter,
  summaries: summariesRouter,
  aiRules: aiRulesRouter,
  ai: aiRouter,
});

export type AppRouter = typeof appRouter;

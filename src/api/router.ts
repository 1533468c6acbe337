import { aiRouter } from '../features/ai/index.js';
import { aiRulesRouter, summariesRouter } from '../features/ai-drafts/index.js';
import { alertRulesRouter, alertsRouter } from '../features/alerts/index.js';
import { analyticsRouter } from '../features/analytics/index.js';
import { apiKeysRouter } from '../features/api-keys/index.js';
import { auditRouter } from '../features/audit/index.js';
import { automationsRouter } from '../features/automations/index.js';
import { backupConfigsRouter, backupsRouter } from '../features/backups/index.js';
import { batteryRouter } from '../features/battery/index.js';
import { channelsRouter } from '../features/channels/index.js';
import { chargingRouter } from '../features/charging/index.js';
import { chatbotRouter } from '../features/chat/index.js';
import { commandsRouter } from '../features/commands/index.js';
import { costsRouter } from '../features/costs/index.js';
import { deliveriesRouter } from '../features/deliveries/index.js';
import { doctorRouter } from '../features/doctor/index.js';
import { driveLinksRouter } from '../features/drive-links/index.js';
import { drivesRouter } from '../features/drives/index.js';
import { eventsRouter } from '../features/events/index.js';
import { exportJobsRouter, exportsRouter, scheduledExportsRouter } from '../features/exports/index.js';
import { gasPriceRouter } from '../features/gas-price/index.js';
import { geofencesRouter } from '../features/geofences/index.js';
import { importsRouter } from '../features/imports/index.js';
import { authRouter, linkedVehiclesRouter } from '../features/link/index.js';
import { logbookRouter } from '../features/logbook/index.js';
import { mileageRouter } from '../features/mileage/index.js';
import { partnerRouter } from '../features/partner/index.js';
import { locationsRouter } from '../features/places/index.js';
import { pollingRouter } from '../features/polling/index.js';
import { portableRouter } from '../features/portable/index.js';
import { readingRouters } from '../features/readings/index.js';
import { repairRouter } from '../features/repair/index.js';
import { schedulesRouter } from '../features/schedules/index.js';
import { settingsRouter } from '../features/settings/index.js';
import { groupsRouter, sharesRouter } from '../features/sharing/index.js';
import { softwareUpdatesRouter } from '../features/software-updates/index.js';
import { statesRouter } from '../features/states/index.js';
import { streamErrorsRouter, streamingRouter } from '../features/streaming/index.js';
import { devToolsRouter, systemRouter } from '../features/system/index.js';
import { signalsRouter, telemetryRouter } from '../features/telemetry/index.js';
import { totpRouter } from '../features/totp/index.js';
import { tripsRouter } from '../features/trips/index.js';
import { apiLogsRouter, apiUsageRouter } from '../features/usage/index.js';
import { impersonationRouter, ownersRouter, usersRouter } from '../features/users/index.js';
import { vampireDrainRouter } from '../features/vampire-drain/index.js';
import { vehiclesRouter } from '../features/vehicles/index.js';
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

import { apiKeysRouter } from '../features/api-keys/index.js';
import { auditRouter } from '../features/audit/index.js';
import { chargingRouter } from '../features/charging/index.js';
import { commandsRouter } from '../features/commands/index.js';
import { doctorRouter } from '../features/doctor/index.js';
import { drivesRouter } from '../features/drives/index.js';
import { eventsRouter } from '../features/events/index.js';
import { gasPriceRouter } from '../features/gas-price/index.js';
import { authRouter, linkedVehiclesRouter } from '../features/link/index.js';
import { partnerRouter } from '../features/partner/index.js';
import { pollingRouter } from '../features/polling/index.js';
import { settingsRouter } from '../features/settings/index.js';
import { groupsRouter, sharesRouter } from '../features/sharing/index.js';
import { streamErrorsRouter, streamingRouter } from '../features/streaming/index.js';
import { signalsRouter, telemetryRouter } from '../features/telemetry/index.js';
import { totpRouter } from '../features/totp/index.js';
import { apiLogsRouter, apiUsageRouter } from '../features/usage/index.js';
import { impersonationRouter, ownersRouter, usersRouter } from '../features/users/index.js';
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
  charging: chargingRouter,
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
  apiUsage: apiUsageRouter,
  apiLogs: apiLogsRouter,
  totp: totpRouter,
  gasPrice: gasPriceRouter,
});

export type AppRouter = typeof appRouter;

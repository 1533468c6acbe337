import type { AnyTRPCRouter } from '@trpc/server';
import type { Offers } from '../features/module.js';
import { router } from '../platform/procedure/index.js';

/** The order of the API reference. A router that is not named here comes after those that are. */
const ORDER = `
  vehicles auth linkedVehicles partner streaming streamErrors doctor polling commands drives logbook
  driveLinks diary vampireDrain energyLedger analytics mileage states trips charging costs battery signals
  telemetry events
  signIn devices invitations
  users impersonation owners groups shares audit apiKeys settings portable apiUsage apiLogs totp
  tirePressure motor climate security chargingTelemetry media vehicleConfig locationSnapshots safety
  userPreferences softwareUpdates system devTools alerts alertRules geofences locations deliveries
  schedules automations gasPrice exports exportJobs scheduledExports channels chatbot repair imports
  backups backupConfigs summaries aiRules ai`.split(/\s+/);

const placeOf = (name: string): number => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);

export function rootRouter({ routers }: Pick<Offers, 'routers'>): AnyTRPCRouter {
  return router(Object.fromEntries(Object.entries(routers).sort(([a], [b]) => placeOf(a) - placeOf(b))));
}

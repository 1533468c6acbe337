import { chargingRouter } from '../features/charging/index.js';
import { drivesRouter } from '../features/drives/index.js';
import { eventsRouter } from '../features/events/index.js';
import { signalsRouter, telemetryRouter } from '../features/telemetry/index.js';
import { vehiclesRouter } from '../features/vehicles/index.js';
import { router } from '../platform/procedure/index.js';

export const appRouter = router({
  vehicles: vehiclesRouter,
  drives: drivesRouter,
  charging: chargingRouter,
  signals: signalsRouter,
  telemetry: telemetryRouter,
  events: eventsRouter,
});

export type AppRouter = typeof appRouter;

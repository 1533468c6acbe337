import type { Module } from '../module.js';
import * as entities from './entities.js';
import { Finder } from './fleet/finding.js';
import { Fleet } from './fleet/fleet.js';
import { overviewRouter } from './fleet/overview-router.js';
import { Roster } from './fleet/roster.js';
import { vehiclesRouter } from './fleet/router.js';
import type { Needs } from './needs.js';
import { readingRouters } from './readings/router.js';
import { softwareUpdatesRouter } from './software-updates/router.js';
import { softwareStep } from './software-updates/step.js';
import { telemetryRouter } from './telemetry/router.js';
import { signalsRouter } from './telemetry/signals-router.js';

export * from './entities.js';
export { beforeVehicleDeleted } from './fleet/fleet.js';
export { addLabels, Labels } from './fleet/labels.js';
export { POSITION_SHAPE, toPositions } from './fleet/positions.js';
export { Position, Vehicle, VehicleState } from './fleet/schema.js';
export type { SoftwareUpdate } from './software-updates/router.js';
export { valueView } from './telemetry/typed.js';

export interface Vehicles {
  fleet: Fleet;
}

export function vehicles(needs: Needs): Module<Vehicles> {
  const fleet = new Fleet(needs);
  const finder = new Finder(needs, new Roster(needs));
  return {
    services: { fleet },
    entities,
    routers: {
      vehicles: { ...vehiclesRouter(needs, fleet, finder), ...overviewRouter(needs, finder) },
      signals: signalsRouter(needs),
      telemetry: telemetryRouter(needs),
      softwareUpdates: softwareUpdatesRouter(needs),
      ...readingRouters(needs),
    },
    steps: [softwareStep(needs)],
  };
}

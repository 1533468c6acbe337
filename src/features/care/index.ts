import { MINUTE } from '../../domain/time.js';
import { dependences } from '../accounts/index.js';
import { driveMarkers } from '../history/index.js';
import type { Module } from '../module.js';
import { buyerReportRouter } from './battery-report.js';
import { driveRuleDependence } from './drive-rules/dependence.js';
import { newDriveMarker } from './drive-rules/marking.js';
import { driveRulesRouter } from './drive-rules/router.js';
import * as entities from './entities.js';
import { leaseRouter } from './lease/router.js';
import type { Needs } from './needs.js';
import { tellOwners } from './service/notices.js';
import { remindersRouter, servicesRouter } from './service/router.js';
import { tireSetsRouter } from './tires/router.js';

export { CARE_LINES, type CareLine, careTables, isCareLine, restoreCare } from './account-lines.js';
export * from './entities.js';

export function care(needs: Needs): Module {
  return {
    entities,
    routers: {
      services: servicesRouter(needs),
      reminders: remindersRouter(needs),
      tireSets: tireSetsRouter(needs),
      lease: leaseRouter(needs),
      driveRules: driveRulesRouter(needs),
      buyerReport: buyerReportRouter(needs),
    },
    hooks: [
      dependences.with(driveRuleDependence(needs)),
      driveMarkers.with((vehicleIds) => newDriveMarker(needs, vehicleIds)),
    ],
    recurring: [
      { name: 'reminders', every: MINUTE, exclusive: true, run: (stopping) => tellOwners(needs, stopping) },
    ],
  };
}

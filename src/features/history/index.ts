import { HOUR } from '../../domain/time.js';
import type { Module } from '../module.js';
import { chargingRouter } from './charging/router.js';
import { keepDriveLinks } from './drive-links/keep.js';
import { driveLinksRouter } from './drive-links/router.js';
import { drivesRouter } from './drives/router.js';
import * as entities from './entities.js';
import { logbookRouter } from './logbook/router.js';
import type { Needs } from './needs.js';
import { passOnAdditions } from './records/merge.js';
import { repairRouter } from './repair/router.js';
import { statesRouter } from './states/router.js';
import { mergeListeners } from './timeline/hooks.js';
import { type RecordReader, recordReader } from './timeline/queries.js';
import { enforceRetention } from './timeline/retention.js';
import { adoptRules, rulesFrom } from './timeline/rules.js';
import type { ChargingSession, Drive } from './timeline/schema.js';
import { timelineStep } from './timeline/step.js';
import { tripsRouter } from './trips/router.js';

export { type ChargingReading, chargerPower } from './charging/readings.js';
export type { DriveDetail } from './drives/details.js';
export * from './entities.js';
export { annotateAll, driversOf } from './logbook/logbook.js';
export { DriverName, DriveTag, Purpose } from './logbook/schema.js';
export { changeColumns, fillColumns, recomputeColumns } from './records/columns.js';
export { oldestFirst } from './records/lists.sql.js';
export type { Billed, RecordRow } from './records/rows.sql.js';
export { findRows, recordsById, writeColumns } from './records/rows.sql.js';
export { chargeFilter, driveFilter } from './records/selection.js';
export { addEdits } from './repair/edits.js';
export { ChargeCorrection, DriveCorrection } from './repair/schemas.js';
export { chargingSession, drive, geofence, geofenceFilter, trip } from './resources.js';
export {
  type DriveMarks,
  driveMarkers,
  type Enricher,
  type MarkDrive,
  mergeListeners,
  recordEnrichers,
  retentionHolds,
} from './timeline/hooks.js';
export { rangeOf } from './timeline/queries.js';
export { retainedFrom } from './timeline/retention.js';
export { rulesFrom } from './timeline/rules.js';
export { type Change, ChargingSession, Drive, Gap, StateSpan, timelineChanged } from './timeline/schema.js';
export { kilometres, Totals } from './totals/schema.js';
export { resolveScope, type Scope, ScopeInput } from './totals/scope.js';
export { breakdownOf, extentOf, withTotals } from './totals/totals.sql.js';
export { Trip } from './trips/schema.js';
export { addTrip, listTrips, tripsById } from './trips/trips.js';

export interface History {
  drives: RecordReader<Drive>;
  charges: RecordReader<ChargingSession>;
}

export function history(needs: Needs): Module<History> {
  const rules = rulesFrom(needs.config);
  const drives = recordReader(needs.db, 'drive');
  const charges = recordReader(needs.db, 'charge');
  return {
    services: { drives, charges },
    entities,
    keepLive: keepDriveLinks,
    routers: {
      drives: drivesRouter(needs, drives, recordReader(needs.db, 'gap')),
      logbook: logbookRouter(needs),
      driveLinks: driveLinksRouter(needs),
      states: statesRouter(needs),
      trips: tripsRouter(needs),
      charging: chargingRouter(needs, charges),
      repair: repairRouter(needs),
    },
    steps: [timelineStep(needs, rules)],
    hooks: [mergeListeners.with(passOnAdditions)],
    recurring: [
      {
        name: 'signal-retention',
        every: 6 * HOUR,
        exclusive: true,
        run: (stop) => enforceRetention(needs, stop),
      },
    ],
    prepare: () => adoptRules(needs.db, rules),
  };
}

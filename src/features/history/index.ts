import { HOUR } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';
import type { Module } from '../module.js';
import { chargingRouter } from './charging/router.js';
import { mergeDriveLinks } from './drive-links/merge.js';
import { driveLinksRouter } from './drive-links/router.js';
import { drivesRouter } from './drives/router.js';
import * as entities from './entities.js';
import { mergeLogbook } from './logbook/merge.js';
import { logbookRouter } from './logbook/router.js';
import type { Needs } from './needs.js';
import { repairRouter } from './repair/router.js';
import { statesRouter } from './states/router.js';
import { mergeListeners } from './timeline/hooks.js';
import type { RecordReader } from './timeline/queries.js';
import { recordReader } from './timeline/queries.js';
import { enforceRetention } from './timeline/retention.js';
import { adoptRules, rulesFrom } from './timeline/rules.js';
import type { ChargingSession, Drive, Gap } from './timeline/schema.js';
import { timelineStep } from './timeline/step.js';
import { tripsRouter } from './trips/router.js';

export { chargerPower } from './charging/readings.js';
export { chargingSession } from './charging/router.js';
export { DriveTag, Purpose } from './drives/filters.js';
export { drive } from './drives/router.js';
export * from './entities.js';
export { ChargeCorrection, DriveCorrection } from './repair/schemas.js';
export { type Enricher, type MergeListener, mergeListeners, recordEnrichers } from './timeline/hooks.js';
export { rangeOf } from './timeline/queries.js';
export { retainedFrom } from './timeline/retention.js';
export { type Change, ChargingSession, Drive, Gap, StateSpan, timelineChanged } from './timeline/schema.js';
export { resolveScope, type Scope, ScopeInput } from './totals/scope.js';
export { kilometres, Totals, withTotals } from './totals/totals.js';
export { Trip, trip } from './trips/schema.js';
export { listTrips } from './trips/trips.js';

export interface History {
  drives: RecordReader<Drive>;
  charges: RecordReader<ChargingSession>;
  gaps: RecordReader<Gap>;
}

export function history(needs: Needs): Module<History> {
  const parts = { ...needs } as unknown as Services;
  const rules = rulesFrom(needs.config);
  const drives = recordReader(needs.db, 'drive');
  const charges = recordReader(needs.db, 'charge');
  const gaps = recordReader(needs.db, 'gap');
  Object.assign(parts, { drives, charges, gaps });
  return {
    services: { drives, charges, gaps },
    entities,
    routers: {
      drives: drivesRouter,
      logbook: logbookRouter,
      driveLinks: driveLinksRouter,
      states: statesRouter,
      trips: tripsRouter(needs),
      charging: chargingRouter,
      repair: repairRouter,
    },
    steps: [timelineStep(parts, rules)],
    hooks: [mergeListeners.with(mergeLogbook), mergeListeners.with(mergeDriveLinks)],
    recurring: [
      {
        name: 'signal-retention',
        every: 6 * HOUR,
        exclusive: true,
        run: (stop) => enforceRetention(parts, stop),
      },
    ],
    prepare: () => adoptRules(needs.db, rules),
  };
}

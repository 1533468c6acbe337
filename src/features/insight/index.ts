import type { Module } from '../module.js';
import { analyticsRouter } from './analytics/router.js';
import { batteryRouter } from './battery/router.js';
import { diaryRouter } from './diary/router.js';
import * as entities from './entities.js';
import { ledgerRouter } from './ledger/router.js';
import { mileageRouter } from './mileage/router.js';
import type { Needs } from './needs.js';
import { seriesRouter } from './series/router.js';
import { statisticsRouter } from './statistics/router.js';
import { vampireDrainRouter } from './vampire-drain/router.js';

export { summarise } from './analytics/summarise.js';
export { addBaseline, batteryReport, capacityHistory } from './battery/capacity.js';
export { BatteryReport, CapacityMonth } from './battery/schema.js';
export * from './entities.js';
export { splitStays } from './ledger/measure.js';

export function insight(needs: Needs): Module {
  return {
    entities,
    routers: {
      vampireDrain: vampireDrainRouter(needs),
      energyLedger: ledgerRouter(needs),
      analytics: analyticsRouter(needs),
      mileage: mileageRouter(needs),
      battery: batteryRouter(needs),
      diary: diaryRouter(needs),
      statistics: statisticsRouter(needs),
      signalSeries: seriesRouter(needs),
    },
  };
}

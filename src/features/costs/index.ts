import type { Flow } from '../../domain/tariffs/curve.js';
import { HOUR, MINUTE, type Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import { accessChanged, settingsChanged } from '../accounts/index.js';
import { recordEnrichers } from '../history/index.js';
import type { Module } from '../module.js';
import { geofenceBackfills } from '../places/index.js';
import { priceChanges } from '../prices/index.js';
import { fetchDueBills, refreshCosts } from './charging/bills.js';
import { addSolar, followFeed, restoreSolar, resumeStaleCosts, staleCostsJob } from './charging/changes.js';
import { costEnricher } from './charging/estimate.js';
import { type ImportedCost, setImportedCosts } from './charging/manual.js';
import { type PlacePrices, priceEnergy, pricesAt } from './charging/place-prices.js';
import { reprice } from './charging/reprice.js';
import { costsRouter } from './charging/router.js';
import * as entities from './entities.js';
import { pollGasPriceIfDue } from './gas-price/prices.js';
import { gasPriceRouter } from './gas-price/router.js';
import type { Needs } from './needs.js';

export { addBill } from './charging/bills.js';
export { readCurve } from './charging/curve.js';
export type { ImportedCost } from './charging/manual.js';
export { solarBetween } from './charging/solar.js';
export * from './entities.js';

export interface Costs {
  reprice(vehicleId: number, chargeIds?: number[]): Promise<void>;
  setImportedCosts(vehicleId: number, costs: ImportedCost[]): Promise<void>;
  /** What to plan by: the place's feed with its forecasts, else its tariffs, its price, or the owner's. */
  pricesAt(geofenceId: number, from: Micros, to: Micros): Promise<PlacePrices>;
  /** What the grid's energy costs there, without fees. Null if any of it has no price, or only a forecast. */
  priceEnergy(geofenceId: number, flows: readonly Flow[]): Promise<number | null>;
  /** Notes energy from the house's surplus, in place of what starts within it. A job then prices the charge again. */
  addSolar(tx: Sql, vehicleId: number, flow: Flow): Promise<void>;
  /** The same for an import: what is known stays, and the charges are priced at once. */
  restoreSolar(vehicleId: number, flows: readonly Flow[]): Promise<void>;
}

export function costs(needs: Needs): Module<Costs> {
  return {
    services: {
      reprice: reprice.bind(null, needs),
      setImportedCosts: setImportedCosts.bind(null, needs),
      pricesAt: pricesAt.bind(null, needs),
      priceEnergy: priceEnergy.bind(null, needs),
      addSolar: addSolar.bind(null, needs),
      restoreSolar: restoreSolar.bind(null, needs),
    },
    entities,
    routers: { costs: costsRouter(needs), gasPrice: gasPriceRouter(needs) },
    hooks: [
      recordEnrichers.with(costEnricher(needs)),
      geofenceBackfills.with(async (ids) => {
        for (const id of ids) await reprice(needs, id);
      }),
      priceChanges.with((change) => followFeed(needs, change)),
    ],
    jobs: [staleCostsJob(needs)],
    prepare: async (serving) => {
      if (serving) await resumeStaleCosts(needs);
    },
    recurring: [
      { name: 'gas-price', every: HOUR, exclusive: true, run: (stop) => pollGasPriceIfDue(needs, stop) },
      {
        name: 'charging-costs',
        every: 10 * MINUTE,
        exclusive: true,
        wakeOn: [settingsChanged, accessChanged],
        run: (stop) => refreshCosts(needs, stop),
      },
      {
        name: 'charging-history',
        every: 6 * HOUR,
        exclusive: true,
        run: (stop) => fetchDueBills(needs, stop),
      },
    ],
  };
}

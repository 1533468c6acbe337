import { HOUR } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';
import { recordEnrichers } from '../history/index.js';
import type { Module } from '../module.js';
import { geofenceBackfills } from '../places/index.js';
import { costEnricher } from './charging/estimate.js';
import { reprice } from './charging/reprice.js';
import { costsRouter } from './charging/router.js';
import { startCostUpkeep } from './charging/upkeep.js';
import * as entities from './entities.js';
import { pollGasPriceIfDue } from './gas-price/prices.js';
import { gasPriceRouter } from './gas-price/router.js';
import type { Needs } from './needs.js';

export { reprice } from './charging/reprice.js';
export * from './entities.js';

export function costs(needs: Needs): Module {
  const parts = { ...needs } as unknown as Services;

  return {
    entities,
    routers: { costs: costsRouter, gasPrice: gasPriceRouter },
    hooks: [
      recordEnrichers.with(costEnricher(parts)),
      geofenceBackfills.with(async (ids) => {
        for (const id of ids) await reprice(parts, id);
      }),
    ],
    recurring: [
      { name: 'gas-price', every: HOUR, exclusive: true, run: (stop) => pollGasPriceIfDue(parts, stop) },
    ],
    legacyStart: () => startCostUpkeep(parts),
  };
}

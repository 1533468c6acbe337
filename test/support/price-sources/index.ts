import type { Clock } from '../../../src/platform/clock.js';
import { startAmber } from './amber.js';
import { startEnergyCharts } from './energy-charts.js';
import { startNordPool } from './nord-pool.js';
import { startOctopus } from './octopus.js';
import { startTibber } from './tibber.js';

export { FORECAST_ERROR } from './amber.js';
export { AGILE, FIXED } from './octopus.js';
export { usualPrice } from './stand-in.js';

/** A stand-in for each source of prices. They publish, and count calls against their limits, by this clock. */
export async function startPriceSources(clock: Clock) {
  const sources = {
    energyCharts: await startEnergyCharts(clock),
    nordPool: await startNordPool(clock),
    octopus: await startOctopus(clock),
    tibber: await startTibber(clock),
    amber: await startAmber(clock),
  };
  return {
    ...sources,
    /** The settings that send an app to them. */
    env: {
      ENERGY_CHARTS_API_URL: sources.energyCharts.url,
      NORD_POOL_API_URL: sources.nordPool.url,
      OCTOPUS_API_URL: sources.octopus.url,
      TIBBER_API_URL: sources.tibber.url,
      AMBER_API_URL: sources.amber.url,
    },
    async close() {
      await Promise.all(Object.values(sources).map((source) => source.close()));
    },
  };
}

export type PriceSources = Awaited<ReturnType<typeof startPriceSources>>;

import { amber } from './amber.js';
import { energyCharts } from './energy-charts.js';
import { nordPool } from './nord-pool.js';
import { octopus } from './octopus.js';
import type { PriceSource, SourceName } from './source.js';
import { tibber } from './tibber.js';

export * from './source.js';

export const SOURCES: Record<SourceName, PriceSource> = {
  energy_charts: energyCharts,
  nord_pool: nordPool,
  octopus,
  tibber,
  amber,
};

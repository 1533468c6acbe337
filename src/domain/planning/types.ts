import type { PricePeriod } from '../tariffs/periods.js';
import type { Micros } from '../time.js';

export interface Window {
  from: Micros;
  to: Micros;
}

/** What a car has shown at a place. Power and energy are at the wall, unless they say otherwise. */
export interface ChargingModel {
  /** At the highest current. */
  powerW: number;
  maxAmps: number | null;
  /** Volts times phases. */
  wattsPerAmp: number | null;
  /** The share of the wall's energy that reaches the pack. */
  efficiency: number;
  /** Of the pack, from 0 to 100 %. */
  capacityWh: number;
  /** From each level on, the car takes no more than this. By rising level. */
  taper: { level: number; powerW: number }[];
  /** How many charges it rests on. With none, it is a cautious guess. */
  charges: number;
}

/** The energy to take, in the order in which it flows. */
export type Demand = { energyWh: number; powerW: number }[];

export interface PlanRequest {
  /** Null prices, and times that no period covers, are unknown. */
  prices: readonly PricePeriod[];
  demand: Demand;
  /** The first part of the demand, which is taken at once, whatever it costs. */
  urgentWh?: number;
  from: Micros;
  readyBy: Micros;
  /** It aims to end this long before `readyBy`, as far as there is time. */
  margin: Micros;
  /** For each window after the first. */
  windowFee: number;
  /** The plan that is being followed. It is kept unless it would miss the target, or another is clearly cheaper. */
  current?: readonly Window[];
}

export interface Plan {
  /** Rising, and apart. */
  windows: Window[];
  /** Of the electricity alone. Null when the price of any of it is unknown. */
  cost: number | null;
  fees: number;
  costIfImmediate: number | null;
  /** False when charging from now on ends after `readyBy`. The one window then runs past it. */
  reachable: boolean;
}

import type { Flow } from '../tariffs/curve.js';
import { HOUR, type Micros, SECOND } from '../time.js';
import type { ChargingModel, Demand, Window } from './types.js';

/** What the wall must give to take the pack from one level to another. Empty if it is there already. */
export function demandOf(model: ChargingModel, fromLevel: number, toLevel: number): Demand {
  const whPerPoint = model.capacityWh / 100 / model.efficiency;
  const demand: Demand = [];
  let level = fromLevel;
  let powerW = model.powerW;
  const riseTo = (next: number): void => {
    if (next <= level) return;
    demand.push({ energyWh: (next - level) * whPerPoint, powerW });
    level = next;
  };
  for (const step of model.taper) {
    if (step.powerW >= powerW) continue;
    riseTo(Math.min(step.level, toLevel));
    powerW = step.powerW;
  }
  riseTo(toLevel);
  return demand;
}

export const energyOf = (demand: Demand): number => demand.reduce((sum, { energyWh }) => sum + energyWh, 0);

/** The demand as one unbroken charge that starts at time 0. Each stage lasts whole seconds. */
export function curveOf(demand: Demand): Flow[] {
  const curve: Flow[] = [];
  for (const { energyWh, powerW } of demand) {
    if (energyWh <= 0) continue;
    const from = curve.at(-1)?.to ?? 0;
    const seconds = Math.max(1, Math.round(((energyWh / powerW) * HOUR) / SECOND));
    curve.push({ from, to: from + seconds * SECOND, wh: energyWh });
  }
  return curve;
}

export const durationOf = (demand: Demand): Micros => curveOf(demand).at(-1)?.to ?? 0;

/** The first part of a demand. */
export function firstOf(demand: Demand, wh: number): Demand {
  return demand.map(({ energyWh, powerW }, index) => ({
    energyWh: Math.max(0, Math.min(energyWh, wh - energyOf(demand.slice(0, index)))),
    powerW,
  }));
}

/** When the energy flows, if the car charges in these windows. */
export function flowsOf(demand: Demand, windows: readonly Window[]): Flow[] {
  const curve = curveOf(demand);
  const flows: Flow[] = [];
  let charged = 0;
  for (const window of windows) {
    const shift = window.from - charged;
    for (const stage of curve) {
      const from = Math.max(window.from, stage.from + shift);
      const to = Math.min(window.to, stage.to + shift);
      if (to > from) flows.push({ from, to, wh: (stage.wh * (to - from)) / (stage.to - stage.from) });
    }
    charged += window.to - window.from;
  }
  return flows;
}

import { HOUR, type Micros } from '../time.js';
import { durationOf, flowsOf } from './demand.js';
import { planCharge } from './plan.js';
import { assumeUnknown, costOf, cover, type Slot } from './prices.js';
import type { Plan, PlanRequest } from './types.js';

/** Each hour counts as cheaper than the one before by this share of the highest price: enough to settle a tie. */
const TILT = 1e-6;

function tilted(slots: readonly Slot[], readyBy: Micros): Slot[] {
  const highest = Math.max(...slots.map(({ perKwh }) => Math.abs(perKwh))) || 1;
  const hours: Slot[] = [];
  for (const slot of slots) {
    for (let from = slot.from; from < slot.to; ) {
      const hourEnd = (Math.floor(from / HOUR) + 1) * HOUR;
      const to = Math.min(slot.to, hourEnd);
      hours.push({ from, to, perKwh: slot.perKwh + (TILT * highest * (readyBy - hourEnd)) / HOUR });
      from = to;
    }
  }
  return hours;
}

/** As `planCharge`, but of equal hours it takes the last, even with no prices: the sun may yet do the work. */
export function planLate(request: PlanRequest): Plan {
  const { demand, from, readyBy } = request;
  const end = from + durationOf(demand);
  const periods = cover(request.prices, from, Math.max(end, readyBy));
  const plan = planCharge({ ...request, prices: tilted(assumeUnknown(periods), readyBy) });
  return {
    ...plan,
    cost: costOf(periods, flowsOf(demand, plan.windows)),
    costIfImmediate: costOf(periods, flowsOf(demand, [{ from, to: end }])),
  };
}

import { z } from 'zod';

export const Costs = z
  .array(z.object({ currency: z.string(), amount: z.number() }).meta({ id: 'Cost' }))
  .describe('One sum for each currency');
export type Costs = z.infer<typeof Costs>;

/** Null unless exactly one currency is involved. */
export function totalCost(costs: Costs): number | null {
  const [first] = costs;
  if (!first || costs.some(({ currency }) => currency !== first.currency)) return null;
  return costs.reduce((sum, { amount }) => sum + amount, 0);
}

export const LITRES = { litre: 1, gallon: 3.785411784, imperial_gallon: 4.54609 } as const;
export type FuelUnit = keyof typeof LITRES;

/** The drives that share a petrol currency and an electricity currency. Null is an unknown price. */
export interface PricedDrives {
  drives: number;
  distance_m: number;
  currency: string | null;
  petrol_cost: number | null;
  electricity_currency: string | null;
  electricity_cost: number | null;
}

export interface Saving {
  currency: string;
  drives: number;
  distance_m: number;
  petrol_cost: number;
  electricity_cost: number;
  saved: number;
}

const toCents = (amount: number): number => Math.round(amount * 100) / 100;

/** Compares only the drives whose two costs are known and in one currency. */
export function savingsOf(groups: PricedDrives[]): Saving[] {
  return groups.flatMap(({ currency, drives, distance_m, ...costs }) => {
    if (currency === null || currency !== costs.electricity_currency) return [];
    if (costs.petrol_cost === null || costs.electricity_cost === null) return [];
    const petrol_cost = toCents(costs.petrol_cost);
    const electricity_cost = toCents(costs.electricity_cost);
    const saved = toCents(petrol_cost - electricity_cost);
    return [{ currency, drives, distance_m, petrol_cost, electricity_cost, saved }];
  });
}

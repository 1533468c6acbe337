import type { UserSettings } from '../../accounts/index.js';

const DEFAULT_FEE = 0.02;
/** What Tesla bills for a window: two commands and a wake. */
const WINDOW_USD = 0.022;

/** In the currency of the prices. */
export function windowFeeOf({ charge_window_fee: fee }: Pick<UserSettings, 'charge_window_fee'>): number {
  return typeof fee === 'number' && fee >= 0 ? fee : DEFAULT_FEE;
}

/** The fee says what a window's dollars are in the owner's money, so it serves as a rate of exchange. */
export const feesInOwnMoney = (usd: number, windowFee: number): number => (usd * windowFee) / WINDOW_USD;

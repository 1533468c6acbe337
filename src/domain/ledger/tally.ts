import type { Cost, Price } from '../diary/price.js';
import {
  type Amounts,
  type Entry,
  firstIndex,
  lengthOf,
  PARKED_CAUSES,
  type Span,
  type Term,
} from './entry.js';

const CAUSES = ['driving', ...PARKED_CAUSES] as const;
/** What was paid for charging, and what the energy of each cause was worth. */
export type Account = 'charging' | (typeof CAUSES)[number];

/** What fell within one span. */
export interface Tally extends Span {
  amounts: Amounts;
  /** By currency. */
  money: Partial<Record<Account, Map<string, number>>>;
}

export const emptyTally = ({ from, to }: Span): Tally => ({ from, to, amounts: {}, money: {} });

function addMoney({ money }: Tally, account: Account, { currency, amount }: Cost, times: number): void {
  const sums = money[account] ?? new Map<string, number>();
  money[account] = sums.set(currency, (sums.get(currency) ?? 0) + amount * times);
}

/** One sum for each currency, fine enough that the days add up to the cent. */
export function costsIn(tallies: readonly Tally[], account: Account): Cost[] {
  const total = emptyTally({ from: 0, to: 0 });
  for (const { money } of tallies)
    for (const [currency, amount] of money[account] ?? []) addMoney(total, account, { currency, amount }, 1);
  return [...(total.money[account] ?? [])]
    .map(([currency, amount]) => ({ currency, amount: Number(amount.toFixed(6)) || 0 }))
    .sort((a, b) => a.currency.localeCompare(b.currency));
}

/** A term stays unknown only while no part of it is known. */
function addAmounts(into: Amounts, amounts: Amounts, share = 1): void {
  for (const [term, amount] of Object.entries(amounts) as [Term, number | null][])
    into[term] = amount === null ? (into[term] ?? null) : (into[term] ?? 0) + amount * share;
}

/** Shares an entry among the tallies that it touches, which are in order and do not overlap. */
export function post(tallies: readonly Tally[], entry: Entry, price: Price | null): void {
  for (let index = firstIndex(tallies, ({ to }) => to > entry.from); index < tallies.length; index++) {
    const tally = tallies[index] as Tally;
    if (tally.from >= entry.to && tally.from > entry.from) return;
    const overlap = Math.min(tally.to, entry.to) - Math.max(tally.from, entry.from);
    const share = lengthOf(entry) > 0 ? overlap / lengthOf(entry) : 1;
    addAmounts(tally.amounts, entry.amounts, share);
    if (entry.paid) addMoney(tally, 'charging', entry.paid, share);
    for (const cause of CAUSES) {
      const wh = entry.amounts[`${cause}_wh`];
      if (!wh) continue;
      if (!price) addAmounts(tally.amounts, { unpriced_wh: wh }, share);
      for (const perWh of price ?? []) addMoney(tally, cause, perWh, wh * share);
    }
  }
}

/** With no charge or drive these are 0. The rest are unknown until a gauge was read. */
const NONE: Amounts = {
  added_wh: 0,
  driving_wh: 0,
  unseen_driving_wh: 0,
  charging_loss_wh: 0,
  exported_wh: 0,
  unpriced_wh: 0,
};
const USES = [
  'stored_change_wh',
  'driving_wh',
  'climate_wh',
  'sentry_wh',
  'standby_wh',
  'exported_wh',
] as const;
const FIGURES = [
  'added_wh',
  ...USES,
  'unseen_driving_wh',
  'charging_loss_wh',
  'unpriced_wh',
  'range_lost_m',
] as const;

export type Balance = Record<(typeof FIGURES)[number], number | null> & { unexplained_wh: number };

/** Rounds a series so that its parts add up to its rounded sum. */
function carrying(): (amount: number) => number {
  let exact = 0;
  return (amount) => {
    const before = Math.round(exact);
    exact += amount;
    return Math.round(exact) - before + 0;
  };
}

/** Whole watt-hours, so that each balances exactly, and together they equal the balance of their sum. */
export function balancesOf(series: readonly Amounts[]): Balance[] {
  const rounders = FIGURES.map((term) => ({ term, round: carrying() }));
  return series.map((amounts) => {
    const balance = { unexplained_wh: 0 } as Balance;
    for (const { term, round } of rounders) {
      const amount = (term in amounts ? amounts : NONE)[term] ?? null;
      balance[term] = amount === null ? null : round(amount);
    }
    balance.unexplained_wh = USES.reduce((rest, term) => rest - (balance[term] ?? 0), balance.added_wh ?? 0);
    return balance;
  });
}

export function totalOf(series: readonly Amounts[]): Amounts {
  const total: Amounts = {};
  for (const amounts of series) addAmounts(total, amounts);
  return total;
}

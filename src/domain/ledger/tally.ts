import { type Amounts, type Entry, firstIndex, lengthOf, type Span, type Term } from './entry.js';

/** What fell within one span. */
export interface Tally extends Span {
  amounts: Amounts;
  /** Paid for charging, by currency. */
  paid: Map<string, number>;
}

export const emptyTally = ({ from, to }: Span): Tally => ({ from, to, amounts: {}, paid: new Map() });

/** A term stays unknown only while no part of it is known. */
export function addAmounts(into: Amounts, amounts: Amounts, share = 1): void {
  for (const [term, amount] of Object.entries(amounts) as [Term, number | null][])
    into[term] = amount === null ? (into[term] ?? null) : (into[term] ?? 0) + amount * share;
}

/** Shares an entry among the tallies that it touches, which are in order and do not overlap. */
export function post(tallies: readonly Tally[], entry: Entry): void {
  for (let index = firstIndex(tallies, ({ to }) => to > entry.from); index < tallies.length; index++) {
    const tally = tallies[index] as Tally;
    if (tally.from >= entry.to && tally.from > entry.from) return;
    const overlap = Math.min(tally.to, entry.to) - Math.max(tally.from, entry.from);
    const share = lengthOf(entry) > 0 ? overlap / lengthOf(entry) : 1;
    addAmounts(tally.amounts, entry.amounts, share);
    const { paid } = entry;
    if (paid) tally.paid.set(paid.currency, (tally.paid.get(paid.currency) ?? 0) + paid.amount * share);
  }
}

/** With no charge or drive these are 0. The rest are unknown until a gauge was read. */
const NONE: Amounts = {
  added_wh: 0,
  driving_wh: 0,
  unseen_driving_wh: 0,
  charging_loss_wh: 0,
  exported_wh: 0,
};
const USES = [
  'stored_change_wh',
  'driving_wh',
  'climate_wh',
  'sentry_wh',
  'standby_wh',
  'exported_wh',
] as const;
const FIGURES = ['added_wh', ...USES, 'unseen_driving_wh', 'charging_loss_wh', 'range_lost_m'] as const;

export type Balance = Record<(typeof FIGURES)[number], number | null> & { unexplained_wh: number };

/** Rounds a series so that its parts add up to its rounded sum. */
export function carrying(): (amount: number) => number {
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

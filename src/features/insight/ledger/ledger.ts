import { type LocalDate, localDate, startOfDay } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import {
  type Balance,
  balancesOf,
  emptyTally,
  type Span,
  type Tally,
  totalOf,
} from '../../../domain/ledger/index.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import { periodInMicros } from '../../../platform/procedure/index.js';
import { type Scope, StateEntity } from '../../history/index.js';
import { DAYS, MONTHS } from '../mileage/mileage.js';
import type { Needs } from '../needs.js';
import { tallyVehicle } from './measure.js';
import type { EnergyLedger, Figures, LedgerInput } from './schema.js';

export type LedgerNeeds = Needs<'db' | 'settings' | 'signalLog' | 'clock'>;

const MAX_PERIODS = 3700;

/** An open start is where the history begins, and an open end is now. */
async function spanOf({ db, clock }: LedgerNeeds, scope: Scope): Promise<Span> {
  const { from, to = clock.now() + 1 } = periodInMicros(scope);
  if (from !== undefined) return { from, to };
  let first = to;
  for (const vehicle_id of scope.vehicleIds) {
    const state = await db.em().findOne(StateEntity, { vehicle_id }, { orderBy: { started_at: 'asc' } });
    if (state) first = Math.min(first, toMicros(state.started_at));
  }
  return { from: first, to };
}

function periodsOf({ from, to }: Span, by: 'day' | 'month', zone: string): (Tally & { date: LocalDate })[] {
  const unit = by === 'day' ? DAYS : MONTHS;
  const periods = [];
  for (let date = unit.floor(localDate(from, zone)), start = from; start < to; date = unit.next(date)) {
    if (periods.length === MAX_PERIODS)
      throw badRequest(`The period holds more than ${MAX_PERIODS} ${unit.name}`);
    const end = Math.min(to, startOfDay(unit.next(date), zone));
    periods.push({ date, ...emptyTally({ from: start, to: end }) });
    start = end;
  }
  return periods;
}

/** Fine enough that days add up to the cent, without the noise of floating point. */
const money = (amount: number): number => Math.round(amount * 1e6) / 1e6;

function figuresOf(balance: Balance, tallies: Tally[]): Figures {
  const paid = new Map<string, number>();
  for (const [currency, amount] of tallies.flatMap((tally) => [...tally.paid]))
    paid.set(currency, (paid.get(currency) ?? 0) + amount);
  const costs = [...paid.keys()]
    .sort()
    .map((currency) => ({ currency, amount: money(paid.get(currency) ?? 0) }));
  return { ...balance, costs, cost: costs.length === 1 ? (costs[0]?.amount ?? null) : null };
}

/** The ledger of the vehicles in scope, together. It checks no access. */
export async function ledgerOf(
  needs: LedgerNeeds,
  scope: Scope,
  by: LedgerInput['by'],
): Promise<EnergyLedger> {
  const span = await spanOf(needs, scope);
  const periods = by ? periodsOf(span, by, scope.zone) : [];
  const tallies = by || span.from >= span.to ? periods : [emptyTally(span)];
  for (const id of scope.vehicleIds) await tallyVehicle(needs, id, tallies);
  const series = tallies.map(({ amounts }) => amounts);
  const balances = balancesOf(series);
  return {
    ...figuresOf(balancesOf([totalOf(series)])[0] as Balance, tallies),
    periods: periods.map((period, index) => ({
      date: period.date,
      from: formatTimestamp(period.from),
      to: formatTimestamp(period.to),
      ...figuresOf(balances[index] as Balance, [period]),
    })),
  };
}

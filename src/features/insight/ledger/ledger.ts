import { type LocalDate, localDate, startOfDay } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import {
  type Balance,
  balancesOf,
  costsIn,
  emptyTally,
  type Span,
  type Tally,
  totalOf,
} from '../../../domain/ledger/index.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import { periodInMicros } from '../../../platform/procedure/index.js';
import { type Scope, StateEntity } from '../../history/index.js';
import { batteryPrices } from '../diary/prices.js';
import { DAYS, MONTHS } from '../mileage/mileage.js';
import type { Needs } from '../needs.js';
import { tallyVehicle } from './measure.js';
import type { EnergyLedger, Figures, LedgerInput } from './schema.js';

export type LedgerNeeds = Needs<'db' | 'settings' | 'signalLog' | 'clock'>;

const MAX_PERIODS = 3700;
const LATEST = toMicros('2200-01-02T00:00:00Z');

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
  if (from < 0 || to > LATEST) throw badRequest('Days and months are given for the years 1970 to 2199');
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

function figuresOf(balance: Balance, tallies: Tally[]): Figures {
  const costs = costsIn(tallies, 'charging');
  return {
    ...balance,
    costs,
    cost: costs.length === 1 ? (costs[0]?.amount ?? null) : null,
    driving_costs: costsIn(tallies, 'driving'),
    climate_costs: costsIn(tallies, 'climate'),
    sentry_costs: costsIn(tallies, 'sentry'),
    standby_costs: costsIn(tallies, 'standby'),
    exported_costs: costsIn(tallies, 'exported'),
  };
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
  for (const id of scope.vehicleIds)
    await tallyVehicle(needs, id, tallies, await batteryPrices(needs.db, id, span.from, span.to));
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

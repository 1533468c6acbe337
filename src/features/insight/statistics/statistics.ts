import { ratio } from '../../../domain/battery/index.js';
import { addDays, daysBetween, type LocalDate, localDate, startOfDay } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import { breakdownOf, type Scope, Totals, withTotals } from '../../history/index.js';
import { type LedgerNeeds, ledgerOf } from '../ledger/ledger.js';
import { DAYS, MONTHS } from '../mileage/mileage.js';
import type { Needs } from '../needs.js';
import { MAX_LEDGER_VEHICLES, type Statistics, type StatisticsInput } from './schema.js';

export type StatisticsNeeds = LedgerNeeds & Needs<'drives' | 'charges'>;

const A_MONDAY = '1969-12-29';

/** The first day of the week, month or year that holds the date, and the first of the next. */
function daysAround(date: LocalDate, by: StatisticsInput['by']): [LocalDate, LocalDate] {
  const year = Number(date.slice(0, 4));
  if (year < 1971 || year > 2198) throw badRequest('Statistics are given for the years 1971 to 2198');
  if (by === 'year') return [`${year}-01-01`, `${year + 1}-01-01`];
  if (by === 'month') return [MONTHS.floor(date), MONTHS.next(MONTHS.floor(date))];
  const monday = addDays(date, -(daysBetween(A_MONDAY, date) % 7));
  return [monday, addDays(monday, 7)];
}

/** It checks no access. */
export async function statisticsOf(
  needs: StatisticsNeeds,
  ctx: CallContext,
  { vehicleIds, zone }: Scope,
  { by, date }: StatisticsInput,
): Promise<Statistics> {
  const { db, clock, drives, charges } = needs;
  const between = (first: LocalDate, next: LocalDate) => ({
    vehicleIds,
    zone,
    date: first,
    from: formatTimestamp(startOfDay(first, zone)),
    to: formatTimestamp(startOfDay(next, zone)),
  });
  const [first, next] = daysAround(date ?? localDate(clock.now(), zone), by);
  const scope = between(first, next);
  const unit = by === 'year' ? MONTHS : DAYS;
  const windows = [scope];
  for (let day = first; day < next; day = unit.next(day)) windows.push(between(day, unit.next(day)));

  const [whole, ...periods] = await withTotals(db, windows);
  const totals = Totals.parse(whole);
  const found = await breakdownOf(db, scope);
  const drive = (id: number | null) => (id === null ? null : drives.get(ctx, id));
  const charge = (id: number | null) => (id === null ? null : charges.get(ctx, id));
  const whPerM = ratio(totals.energy_added_wh, totals.distance_m);
  return {
    ...totals,
    by,
    start_date: first,
    end_date: addDays(next, -1),
    timezone: zone,
    from: scope.from,
    to: scope.to,
    periods,
    prices: found.priced.map((paid) => {
      const perKwh = ratio(1000 * paid.amount, paid.energy_added_wh);
      const per100Km = perKwh === null || whPerM === null ? null : 100 * perKwh * whPerM;
      return { ...paid, cost_per_kwh: perKwh, cost_per_100km: per100Km };
    }),
    chargers: found.chargers,
    ledger: vehicleIds.length > MAX_LEDGER_VEHICLES ? null : await ledgerOf(needs, scope, undefined),
    top_destinations: found.top_destinations,
    top_charging_places: found.top_charging_places,
    records: {
      longest_drive: await drive(found.longest_drive),
      fastest_drive: await drive(found.fastest_drive),
      most_efficient_drive: await drive(found.most_efficient_drive),
      biggest_charge: await charge(found.biggest_charge),
      fastest_charge: await charge(found.fastest_charge),
    },
  };
}

import { type LocalClock, localClock } from '../calendar.js';
import { MINUTE, type Micros } from '../time.js';
import type { Pricing, Tariff } from './schema.js';

export interface PricePeriod {
  from: Micros;
  to: Micros;
  perKwh: number | null;
}

/** Midnights and clock changes fall on a quarter of an hour in every zone. */
const QUARTER = 15;

const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

type WeeklyHours = Pick<Tariff, 'weekdays' | 'start_time' | 'end_time'>;

function windowOf({ start_time, end_time }: WeeklyHours): [number, number] {
  return [minutesOf(start_time ?? '00:00'), minutesOf(end_time ?? '24:00')];
}

export function inWeeklyHours(hours: WeeklyHours, { weekday, minuteOfDay }: LocalClock): boolean {
  if (hours.weekdays && !hours.weekdays.includes(weekday)) return false;
  const [start, end] = windowOf(hours);
  return start < end ? minuteOfDay >= start && minuteOfDay < end : minuteOfDay >= start || minuteOfDay < end;
}

function applies(tariff: Tariff, clock: LocalClock): boolean {
  const { date } = clock;
  if (date < (tariff.valid_from ?? date) || date > (tariff.valid_to ?? date)) return false;
  return inWeeklyHours(tariff, clock);
}

/** Cuts a span wherever the price changes. It walks real time, so a repeated hour counts twice. */
export function pricePeriods(pricing: Pricing, zone: string, from: Micros, to: Micros): PricePeriod[] {
  const tariffs = pricing.tariffs ?? [];
  if (tariffs.length === 0) return [{ from, to, perKwh: pricing.cost_per_kwh }];
  const edges = tariffs.flatMap(windowOf);
  const periods: PricePeriod[] = [];
  let at = from;
  do {
    const clock = localClock(at, zone);
    const ahead = edges.map((edge) => edge - clock.minuteOfDay).filter((minutes) => minutes > 0);
    const step = Math.min(QUARTER - (clock.minuteOfDay % QUARTER), ...ahead);
    const until = Math.min(to, (Math.floor(at / MINUTE) + step) * MINUTE);
    const perKwh = tariffs.find((tariff) => applies(tariff, clock))?.cost_per_kwh ?? pricing.cost_per_kwh;
    const last = periods.at(-1);
    if (last?.perKwh === perKwh) last.to = until;
    else periods.push({ from: at, to: until, perKwh });
    at = until;
  } while (at < to);
  return periods;
}

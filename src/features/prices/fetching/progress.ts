import { byStart, extent, joined, overlay, type Span, without } from '../../../domain/tariffs/market.js';
import { DAY, HOUR, MINUTE, type Micros } from '../../../domain/time.js';
import type { MarketPrice, PriceSource } from '../sources/source.js';

/** A stretch that was asked for in vain. */
interface Lack extends Span {
  /** Null is never. */
  againAt: Micros | null;
  failures: number;
}

/** What a feed has asked its source for, and with what result. */
export interface Progress {
  /** Where the source gave final prices. */
  have: Span[];
  lacks: Lack[];
}

type Limits = Pick<PriceSource, 'longestSpan' | 'every' | 'reach'>;

export const NO_PROGRESS: Progress = { have: [], lacks: [] };

/** Prices that are this late will not come any more. */
const GIVE_UP_AFTER: Micros = 30 * DAY;

const dayOf = (time: Micros): Micros => Math.floor(time / DAY) * DAY;

/** Yesterday, today and tomorrow. They are whole days, or each passing second would be a new stretch to ask for. */
const present = (now: Micros): Span => ({ from: dayOf(now) - DAY, to: dayOf(now) + 2 * DAY });

const doubling = (failures: number, longest: Micros): Micros =>
  Math.min(2 ** (failures - 1) * MINUTE, longest);

/** How long a feed rests after so many failures in a row. */
export const pauseAfter = (failures: number): Micros => doubling(failures, HOUR);

function missing({ have, lacks }: Progress, wanted: Span, now: Micros): Span[] {
  const resting = lacks.filter(({ againAt }) => againAt === null || againAt > now);
  return without(without([wanted], have), resting);
}

/** What to ask for now: the present first, and then the past from the newest to the oldest. */
export function nextStretch(
  progress: Progress,
  { longestSpan, reach }: Limits,
  now: Micros,
  firstChargeAt: Micros | null,
): Span | undefined {
  const reachable = reach === null ? 0 : Math.ceil((now - reach) / HOUR) * HOUR;
  const { from: yesterday, to } = present(now);
  const fresh = extent(missing(progress, { from: Math.max(yesterday, reachable), to }, now));
  if (fresh) return { from: fresh.from, to: Math.min(fresh.to, fresh.from + longestSpan) };

  const oldest = Math.max(dayOf(firstChargeAt ?? now), reachable);
  const newest = missing(progress, { from: oldest, to: yesterday }, now).at(-1);
  if (!newest) return undefined;
  return extent(missing(progress, { from: Math.max(oldest, newest.to - longestSpan), to: newest.to }, now));
}

/** When there may next be something to ask for. That is at most `every` away, since an import may bring older charges. */
export function nextLook({ lacks }: Progress, { every }: Limits, now: Micros): Micros {
  return lacks.reduce(
    (soonest, { againAt }) => (againAt && againAt > now ? Math.min(soonest, againAt) : soonest),
    now + every,
  );
}

/** What the answer left out is asked for again after as long as it is overdue, so ever more rarely. */
export function afterAnswer(
  progress: Progress,
  { every }: Limits,
  now: Micros,
  asked: Span,
  prices: readonly MarketPrice[],
): Progress {
  const have = joined(overlay(progress.have, joined(prices.filter(({ forecast }) => !forecast))));
  const lacks = without(progress.lacks, [asked]);
  const left = extent(without([asked], have));
  if (!left) return { have, lacks };
  const overdue = now - left.to;
  const againAt = overdue > GIVE_UP_AFTER ? null : now + Math.max(every, overdue);
  return { have, lacks: [...lacks, { ...left, againAt, failures: 0 }].sort(byStart) };
}

/** A stretch of the past that fails stands back, so that it holds up no other. The present keeps its place. */
export function afterFailure(progress: Progress, now: Micros, asked: Span): Progress {
  if (asked.to > present(now).from) return progress;
  const before = progress.lacks.find(({ from, to }) => from < asked.to && to > asked.from);
  const failures = (before?.failures ?? 0) + 1;
  const lack = { ...asked, againAt: now + 2 * doubling(failures, DAY / 2), failures };
  return { ...progress, lacks: overlay(progress.lacks, [lack]) };
}

/** Has the present asked for again, and all that is missing. */
export function reopened({ have }: Progress, now: Micros): Progress {
  return { have: without(have, [present(now)]), lacks: [] };
}

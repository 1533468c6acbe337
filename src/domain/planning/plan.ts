import { MINUTE, type Micros } from '../time.js';
import { cheapestPieces } from './cheapest.js';
import { curveOf, durationOf, firstOf, flowsOf } from './demand.js';
import { assumeUnknown, costOf, cover } from './prices.js';
import type { Plan, PlanRequest, Window } from './types.js';

export const DEFAULT_MARGIN: Micros = 15 * MINUTE;
/** The most that a plan has. The fee keeps real plans far below it; a day of jagged five-minute prices with no fee comes near. */
export const MOST_WINDOWS = 96;
/** Whole minutes may cost this share more than the best plan. */
const ROUNDING_SHARE = 0.005;
/** A plan gives way to one that saves this share, and the fees of two windows. */
const CLEAR_SHARE = 0.03;

/** What a car does with these windows from `from` on: it stops when it is full, and not before in the last. */
function follow(windows: readonly Window[], from: Micros, duration: Micros): Window[] {
  const used: Window[] = [];
  let left = duration;
  for (const [index, window] of windows.entries()) {
    const last = used.at(-1);
    const start = Math.max(window.from, last?.to ?? from);
    const end = Math.min(index === windows.length - 1 ? Infinity : window.to, start + left);
    if (end <= start) continue;
    left -= end - start;
    if (last?.to === start) last.to = end;
    else used.push({ from: start, to: end });
  }
  return used;
}

const minuteBefore = (time: Micros): Micros => Math.floor(time / MINUTE) * MINUTE;
const minuteAfter = (time: Micros): Micros => Math.ceil(time / MINUTE) * MINUTE;
const feesOf = (windows: readonly Window[], fee: number): number => Math.max(0, windows.length - 1) * fee;

/** For a charge that has time to spare before its margin. */
function chooseWindows(request: PlanRequest): Window[] {
  const { demand, from, readyBy, margin, windowFee } = request;
  const duration = durationOf(demand);
  const urgent = durationOf(firstOf(demand, request.urgentWh ?? 0));
  const deadline = readyBy - margin;
  const slots = assumeUnknown(cover(request.prices, from, readyBy));
  const total = (windows: Window[]): number =>
    costOf(slots, flowsOf(demand, windows)) + feesOf(windows, windowFee);
  const serves = ([first, ...rest]: Window[], by: Micros): boolean =>
    first !== undefined &&
    (rest.at(-1) ?? first).to <= by &&
    (urgent === 0 || (first.from === from && first.to >= from + urgent));

  const open = assumeUnknown(cover(slots, from + urgent, deadline));
  const cheapest = (fee: number): Window[] => {
    const pieces = cheapestPieces({ slots: open, curve: curveOf(demand), done: urgent, windowFee: fee });
    const windows = follow([{ from, to: from + urgent }, ...pieces], from, duration);
    return windows.length <= MOST_WINDOWS ? windows : cheapest(Math.max(fee * 2, 0.001));
  };
  const exact = cheapest(windowFee);
  const least = total(exact);

  // The estimate drifts while a plan runs, and may use up half of the margin.
  const current = follow(request.current ?? [], from, duration);
  const clearly = CLEAR_SHARE * Math.abs(least) + 2 * windowFee;
  if (serves(current, readyBy - margin / 2) && total(current) <= least + clearly + 1e-9) return current;

  const rounded = [minuteBefore, minuteAfter]
    .flatMap((start) =>
      [minuteAfter, minuteBefore].map((end) =>
        exact.map((window) => ({
          from: window.from === from ? from : start(window.from),
          to: end(window.to),
        })),
      ),
    )
    .map((windows) => follow(windows, from, duration))
    .filter((windows) => serves(windows, deadline))
    .map((windows) => ({ windows, loss: total(windows) - least }))
    .filter(({ loss }) => loss <= ROUNDING_SHARE * Math.abs(least) + 1e-9)
    .sort((a, b) => Math.round((a.loss - b.loss) * 1e9));
  return rounded[0]?.windows ?? exact;
}

/**
 * The cheapest way to take a demand in time, fees included. The last window ends when the car is full.
 * Other edges are `from` or whole minutes, unless that would cost over half a percent more.
 */
export function planCharge(request: PlanRequest): Plan {
  const { demand, from, readyBy, margin } = request;
  const end = from + durationOf(demand);
  if (end === from) return { windows: [], cost: 0, fees: 0, costIfImmediate: 0, reachable: true };
  const immediate = [{ from, to: end }];
  const periods = cover(request.prices, from, Math.max(end, readyBy));
  const hasChoice = end < readyBy - margin && periods.some(({ perKwh }) => perKwh !== null);
  const windows = hasChoice ? chooseWindows(request) : immediate;
  return {
    windows,
    cost: costOf(periods, flowsOf(demand, windows)),
    fees: feesOf(windows, request.windowFee),
    costIfImmediate: costOf(periods, flowsOf(demand, immediate)),
    reachable: end <= readyBy,
  };
}

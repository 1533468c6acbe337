/**
 * The cheapest windows, by dynamic programming over the price slots. The state at the edge of a slot is
 * how long the car has charged so far, its progress, and whether it is charging at that instant.
 *
 * Progress is continuous, but few of its values matter. The cost is linear between the points at which
 * the price or the power changes, so some best plan has each progress a whole number of slots away from
 * the start, the end or a step of the taper. Searching those alone is exact.
 */
import { energyBetween, type Flow } from '../tariffs/curve.js';
import { MINUTE, type Micros } from '../time.js';
import { align, type Slot } from './prices.js';
import type { Window } from './types.js';

export interface Search {
  /** Without a gap, and long enough for what is left of the curve. */
  slots: readonly Slot[];
  /** The whole charge, from time 0. */
  curve: readonly Flow[];
  /** How much of it lies directly before the first slot. */
  done: Micros;
  windowFee: number;
}

const STEPS = [1, 5, 15, 30, 60].map((minutes) => minutes * MINUTE);
/** Beyond this, as with a week of five-minute prices, slots are merged. */
const MOST_STATES = 1_000_000;
/** Shares of the highest price that settle ties: first for fewer windows, then for earlier ones. */
const FEWER = 1e-6;
const EARLIER = 1e-7;

const lengthOf = (window?: Window): Micros => (window ? window.to - window.from : 0);
const read = (values: ArrayLike<number>, index: number): number => values[index] as number;

/** The values of progress that matter, rising. Only the first and the last slot may be off the step. */
function marksOf({ slots, curve, done }: Search, step: Micros): Micros[] {
  const total = curve.at(-1)?.to ?? 0;
  const anchors = [
    done,
    done + lengthOf(slots[0]),
    total - lengthOf(slots.at(-1)),
    ...curve.map(({ to }) => to),
  ].filter((anchor) => anchor >= done && anchor <= total);
  const offsets = [...new Set(anchors.map((anchor) => (anchor - done) % step))].sort((a, b) => a - b);
  const marks: Micros[] = [];
  for (let base = done; base <= total; base += step) {
    for (const offset of offsets) if (base + offset <= total) marks.push(base + offset);
  }
  return marks;
}

/** On the longest step that loses no price, or on a longer one if that is too much work. */
function gridOf(search: Search): { slots: Slot[]; marks: Micros[] } {
  const exact = STEPS.findLast((step) => search.slots.slice(1).every(({ from }) => from % step === 0));
  for (let step = exact ?? MINUTE; ; step = STEPS.find((longer) => longer > step) ?? step * 2) {
    const slots = align(search.slots, step);
    const marks = marksOf({ ...search, slots }, step);
    if (slots.length * marks.length <= MOST_STATES) return { slots, marks };
  }
}

// A state is a number: twice the index of its mark, and one more while charging.
const idle = (mark: number): number => mark * 2;
const charging = (mark: number): number => mark * 2 + 1;

/** The least cost of each state after one more slot. Writes into `origins` the state that each came from. */
function advance(
  costs: Float64Array,
  origins: Int32Array,
  { marks, kwh }: { marks: readonly Micros[]; kwh: readonly number[] },
  { length, price, fee }: { length: Micros; price: number; fee: number },
): Float64Array {
  const next = new Float64Array(costs.length).fill(Infinity);
  const offer = (from: number, to: number, extra: number): void => {
    const cost = read(costs, from) + price * (read(kwh, to >> 1) - read(kwh, from >> 1)) + extra;
    if (cost >= read(next, to)) return;
    next[to] = cost;
    origins[to] = from;
  };
  const worth = (state: number): number => read(costs, state) - price * read(kwh, state >> 1);
  // For idle and for charging states, those within one slot's reach, with the best at the head.
  const queues = [0, 1].map((side) => ({ side, states: [] as number[], head: 0 }));
  let oldest = 0;
  for (let mark = 0; mark < marks.length; mark++) {
    const reach = read(marks, mark) - length;
    while (read(marks, oldest) < reach) oldest++;
    // It rests throughout.
    offer(idle(mark), idle(mark), 0);
    offer(charging(mark), idle(mark), 0);
    // It charges throughout.
    if (read(marks, oldest) === reach) offer(charging(oldest), charging(mark), 0);
    for (const queue of queues) {
      const { side, states } = queue;
      while (queue.head < states.length && read(states, queue.head) < idle(oldest)) queue.head++;
      if (queue.head < states.length) {
        // It charges from the slot's start and stops, or starts anew and charges to the slot's end.
        offer(read(states, queue.head), idle(mark), side ? 0 : fee);
        offer(read(states, queue.head), charging(mark), fee);
      }
      const state = idle(mark) + side;
      while (states.length > queue.head && worth(read(states, states.length - 1)) >= worth(state))
        states.pop();
      states.push(state);
    }
  }
  return next;
}

/** One piece for each slot that is used, so neighbours may touch. */
export function cheapestPieces(search: Search): Window[] {
  const { slots, marks } = gridOf(search);
  const kwh = marks.map((mark) => energyBetween(search.curve, 0, mark) / 1000);
  const last = marks.length - 1;
  const scale = slots.reduce((most, { perKwh }) => Math.max(most, Math.abs(perKwh)), 0) || 1;
  const fee = search.windowFee + FEWER * scale * read(kwh, last);

  let costs: Float64Array = new Float64Array(marks.length * 2).fill(Infinity);
  costs[search.done > 0 ? charging(0) : idle(0)] = 0;
  const trail = slots.map((slot, index) => {
    const origins = new Int32Array(costs.length);
    const price = slot.perKwh + (EARLIER * scale * index) / slots.length;
    costs = advance(costs, origins, { marks, kwh }, { length: lengthOf(slot), price, fee });
    return { slot, origins };
  });

  const pieces: Window[] = [];
  let state = read(costs, charging(last)) < read(costs, idle(last)) ? charging(last) : idle(last);
  for (const { slot, origins } of trail.reverse()) {
    const before = read(origins, state);
    const length = read(marks, state >> 1) - read(marks, before >> 1);
    const from = state === charging(state >> 1) ? slot.to - length : slot.from;
    if (length > 0) pieces.push({ from, to: from + length });
    state = before;
  }
  return pieces.reverse();
}

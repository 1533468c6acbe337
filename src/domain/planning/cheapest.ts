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
const read = (values: Float64Array, index: number): number => values[index] as number;

/** The values of progress that matter, rising. Only the first and the last slot may be off the step. */
function marksOf({ slots, curve, done }: Search, step: Micros): Float64Array {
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
  return Float64Array.from(marks);
}

/** On the longest step that loses no price, or on a longer one if that is too much work. */
function gridOf(search: Search): { slots: Slot[]; marks: Float64Array } {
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

/** Of the states within one slot's reach, knows the best to charge on from: a sliding minimum. */
class Reach {
  private readonly states: Int32Array;
  private readonly worths: Float64Array;
  private head = 0;
  private tail = 0;

  constructor(size: number) {
    this.states = new Int32Array(size);
    this.worths = new Float64Array(size);
  }

  clear(): void {
    this.head = this.tail = 0;
  }

  add(state: number, worth: number): void {
    while (this.tail > this.head && read(this.worths, this.tail - 1) >= worth) this.tail--;
    this.states[this.tail] = state;
    this.worths[this.tail++] = worth;
  }

  /** -1 if there is none. */
  bestFrom(oldest: number): number {
    while (this.head < this.tail && (this.states[this.head] as number) < oldest) this.head++;
    return this.head < this.tail ? (this.states[this.head] as number) : -1;
  }
}

/** The least cost of each state, slot after slot. */
class Table {
  costs: Float64Array;
  private next: Float64Array;
  private origins = new Int32Array(0);
  private price = 0;
  private readonly resting: Reach;
  private readonly running: Reach;

  constructor(
    private readonly marks: Float64Array,
    private readonly kwh: Float64Array,
    private readonly fee: number,
  ) {
    this.costs = new Float64Array(marks.length * 2).fill(Infinity);
    this.next = new Float64Array(marks.length * 2);
    this.resting = new Reach(marks.length);
    this.running = new Reach(marks.length);
  }

  /** Gives the state that each came from. */
  advance(length: Micros, price: number): Int32Array {
    const { marks, kwh, costs, fee, resting, running } = this;
    this.price = price;
    this.origins = new Int32Array(costs.length);
    this.next.fill(Infinity);
    resting.clear();
    running.clear();
    let oldest = 0;
    for (let mark = 0; mark < marks.length; mark++) {
      const reach = read(marks, mark) - length;
      while (read(marks, oldest) < reach) oldest++;
      const rested = resting.bestFrom(idle(oldest));
      const ran = running.bestFrom(idle(oldest));
      // It rests throughout, or charges from the slot's start and stops.
      this.offer(idle(mark), idle(mark), 0);
      this.offer(charging(mark), idle(mark), 0);
      this.offer(rested, idle(mark), fee);
      this.offer(ran, idle(mark), 0);
      // It charges throughout, or starts anew and charges to the slot's end.
      if (read(marks, oldest) === reach) this.offer(charging(oldest), charging(mark), 0);
      this.offer(rested, charging(mark), fee);
      this.offer(ran, charging(mark), fee);
      resting.add(idle(mark), read(costs, idle(mark)) - price * read(kwh, mark));
      running.add(charging(mark), read(costs, charging(mark)) - price * read(kwh, mark));
    }
    [this.costs, this.next] = [this.next, costs];
    return this.origins;
  }

  private offer(from: number, to: number, fee: number): void {
    if (from < 0) return;
    const cost =
      read(this.costs, from) + this.price * (read(this.kwh, to >> 1) - read(this.kwh, from >> 1)) + fee;
    if (cost >= read(this.next, to)) return;
    this.next[to] = cost;
    this.origins[to] = from;
  }
}

/** One piece for each slot that is used, so neighbours may touch. */
export function cheapestPieces(search: Search): Window[] {
  const { slots, marks } = gridOf(search);
  const kwh = marks.map((mark) => energyBetween(search.curve, 0, mark) / 1000);
  const last = marks.length - 1;
  const scale = slots.reduce((most, { perKwh }) => Math.max(most, Math.abs(perKwh)), 0) || 1;
  const fee = search.windowFee + FEWER * scale * read(kwh, last);

  const table = new Table(marks, kwh, fee);
  table.costs[search.done > 0 ? charging(0) : idle(0)] = 0;
  const trail = slots.map((slot, index) => ({
    slot,
    origins: table.advance(lengthOf(slot), slot.perKwh + (EARLIER * scale * index) / slots.length),
  }));

  const { costs } = table;
  const pieces: Window[] = [];
  let state = read(costs, charging(last)) < read(costs, idle(last)) ? charging(last) : idle(last);
  for (const { slot, origins } of trail.reverse()) {
    const before = origins[state] as number;
    const length = read(marks, state >> 1) - read(marks, before >> 1);
    const from = state === charging(state >> 1) ? slot.to - length : slot.from;
    if (length > 0) pieces.push({ from, to: from + length });
    state = before;
  }
  return pieces.reverse();
}

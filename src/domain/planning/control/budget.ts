import { MINUTE, type Micros } from '../../time.js';
import { MOST_SCHEDULES } from './schedules.js';
import type { Budget, Situation, Step } from './types.js';

/** A car that spoke this recently needs no wake. */
const AWAKE_FOR: Micros = 2 * MINUTE;

/** Enough to wake a car and start it, and to wake it again and undo everything. */
export const reserveUsd = ({ prices }: Budget): number =>
  2 * (prices.wake + prices.data) + (MOST_SCHEDULES + 3) * prices.command;

/** What is left once every run, this one too, has its reserve. */
export const spareUsd = (budget: Budget): number =>
  budget.leftUsd - (budget.otherRuns + 1) * reserveUsd(budget);

export const seemsAwake = ({ car, now }: Pick<Situation, 'car' | 'now'>): boolean =>
  now - car.heardAt < AWAKE_FOR;

export function costOf(kind: Step['kind'], { prices }: Budget, awake: boolean): number {
  return (kind === 'read' ? prices.data : prices.command) + (awake ? 0 : prices.wake);
}

/** For a step that gives back what we took, and may use the reserve. */
export const canPay = (kind: Step['kind'], situation: Situation): boolean =>
  costOf(kind, situation.budget, seemsAwake(situation)) <= situation.budget.leftUsd;

/** For a step that will have to be undone. */
export const canPayAndUndo = (situation: Situation): boolean =>
  costOf('stop', situation.budget, seemsAwake(situation)) <= spareUsd(situation.budget);

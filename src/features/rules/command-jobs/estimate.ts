import { type Micros, SECOND } from '../../../domain/time.js';
import type { ParsedCommand } from '../../../tesla/commands/index.js';
import { PRICES } from '../../connection/index.js';
import type { Needs } from '../needs.js';
import type { Estimate } from './schema.js';

const rounded = (usd: number): number => Math.round(usd * 1e6) / 1e6;

/** From what is known of the cars. It asks Tesla nothing. */
export async function estimate(
  { fleet, usage }: Needs<'fleet' | 'usage'>,
  { spec }: ParsedCommand,
  { vehicleIds, wake, wait }: { vehicleIds: number[]; wake: boolean; wait: Micros },
): Promise<Estimate> {
  const cars = await fleet.find({ id: vehicleIds });
  const isWake = spec.upstream === 'wake_up';
  const away = cars.filter(({ state }) => state === null || state === 'asleep' || state === 'offline');
  const mostWakes = isWake || wake ? cars.length : 0;
  const wakes = isWake ? mostWakes : Math.min(mostWakes, away.length);
  const commands = isWake ? 0 : cars.length;
  const data_requests = spec.unlessOpen ? cars.length : 0;
  const costWith = (woken: number): number =>
    rounded(commands * PRICES.command + data_requests * PRICES.data + woken * PRICES.wake);
  const { spentUsd, budgetUsd } = await usage.month();
  const budget_left_usd = rounded(Math.max(0, budgetUsd - spentUsd));
  return {
    commands,
    wakes,
    data_requests,
    cost_usd: costWith(wakes),
    max_cost_usd: costWith(mostWakes),
    budget_left_usd,
    within_budget: costWith(wakes) <= budget_left_usd,
    wait_s: wait / SECOND,
  };
}

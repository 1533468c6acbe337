import {
  afterListing,
  afterStreaming,
  isCharging,
  type ListedState,
  type PollMemory,
} from '../../../domain/polling/index.js';
import { heldIn, isInGear } from '../../../domain/signals/readings.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import type { LiveValues } from '../../../signals/index.js';

/** Tesla's list can lag this far behind the stream. */
const LIST_LAG: Micros = 2 * MINUTE;

/** What the vehicle list said about a car, or why it could not be read. */
export type Listing = { state: ListedState | null } | { problem: string };

function hearStream(memory: PollMemory, live: LiveValues): PollMemory {
  let newest = 0;
  for (const [field, { value, ts }] of live) {
    const isSignOfLife = field === 'Connectivity' ? value === 'online' : value !== null;
    if (isSignOfLife && ts > newest) newest = ts;
  }
  if (newest <= Math.max(memory.wroteUpTo, memory.streamedAt ?? 0)) return memory;
  if (isInGear(heldIn(live, 'Gear'))) return afterStreaming(memory, newest, 'driving');
  const charges = isCharging(heldIn(live, 'DetailedChargeState'));
  return afterStreaming(memory, newest, charges ? 'charging' : 'idle');
}

/** Takes in the list and the stream. `connectivity` is the list's state, when that is news to the log. */
export function observe(
  before: PollMemory,
  live: LiveValues,
  listing: Listing | undefined,
  now: Micros,
): { memory: PollMemory; connectivity: ListedState | null } {
  if (!listing || 'problem' in listing) {
    const problem = listing?.problem ?? before.problem;
    const memory = hearStream(problem === before.problem ? before : { ...before, problem }, live);
    return { memory, connectivity: null };
  }
  const { state } = listing;
  let memory = hearStream(afterListing(before, state, now), live);
  if (memory.problem !== null && memory.failures === 0) memory = { ...memory, problem: null };

  const logged = live.get('Connectivity');
  const streamKnowsBetter =
    memory.streamedAt !== null && now - Math.max(memory.streamedAt, logged?.ts ?? 0) < LIST_LAG;
  if (state === null || state === logged?.value || streamKnowsBetter) return { memory, connectivity: null };
  return { memory: { ...memory, wroteUpTo: Math.max(memory.wroteUpTo, now) }, connectivity: state };
}

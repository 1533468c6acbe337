import { DAY, type Micros } from './time.js';

/** A parked car that stays out of reach for this long is no longer taken to be asleep. */
export const LONGEST_PRESUMED_SLEEP: Micros = 3 * DAY;

/**
 * What a car is that has left the stream, or that Tesla lists as offline. Neither tells sleep from a lost
 * connection, but a car does not fall asleep in a session, which is a drive or a charge.
 */
export function stateOutOfReach(inSession: boolean, lasted: Micros = 0): 'asleep' | 'offline' {
  return inSession || lasted >= LONGEST_PRESUMED_SLEEP ? 'offline' : 'asleep';
}

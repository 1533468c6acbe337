import { distanceBetween } from '../geometry.js';
import type { Coordinates } from '../signals/types.js';
import { SECOND } from '../time.js';
import { IMPOSSIBLE_SPEED_MPS, type Judge, type Physics, weigh } from './trail.js';

/** A receiver wanders, and a fix may be stamped a few seconds off. */
const ALLOWANCE_M = 300;

const FIXES: Physics<Coordinates> = {
  metres: distanceBetween,
  follows: (earlier, later) =>
    distanceBetween(earlier.value, later.value) <=
    ((later.at - earlier.at) / SECOND) * IMPOSSIBLE_SPEED_MPS + ALLOWANCE_M,
};

/** Refuses a fix that no car could have reached, until more fixes show that the car is there. */
export const judgeFix: Judge<Coordinates> = (trail, fix) =>
  // A receiver without a fix reports 0,0.
  trail && fix.value.latitude === 0 && fix.value.longitude === 0
    ? { verdict: 'ignored', trail }
    : weigh(FIXES, trail, fix);

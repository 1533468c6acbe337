import type { Frame } from '../frame.js';
import type { Moment } from '../state.js';
import { doubtStaleStates } from './charging.js';
import { doubtFix, doubtOdometer } from './motion.js';

/** Gives the frame without the readings that it doubts. `moment.state.car` is the car before the frame. */
type Doubt = (moment: Moment, frame: Frame) => Frame;

const DOUBTS: Doubt[] = [doubtFix, doubtOdometer, doubtStaleStates];

/** The one stage that decides which readings to believe. The reducers see only what it lets through. */
export function believe(moment: Moment, heard: Frame): Frame {
  return DOUBTS.reduce((frame, doubt) => doubt(moment, frame), heard);
}

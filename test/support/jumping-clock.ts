import type { Micros } from '../../src/domain/time.js';
import { ManualClock } from './clock.js';

/** Jumps without waking any sleeper, so the test alone decides which background work runs. */
export class JumpingClock extends ManualClock {
  private jumped: Micros = 0;

  override now() {
    return super.now() + this.jumped;
  }

  jump(span: Micros) {
    this.jumped += span;
  }
}

import { isBelieved, judgeSample, MOTION_CONTEXT, type MotionTrail } from '../../domain/motion/index.js';
import type { Micros } from '../../domain/time.js';
import type { VehicleSample } from '../log/log.js';

/** One car's latest fixes, or its latest odometer readings, and the newest of them that is believed. */
export class RecentMotion {
  private samples: VehicleSample[] = [];
  private trail: MotionTrail | null = null;
  believed: VehicleSample | null = null;

  /** A sample that comes in order takes one step of the judge. A late one has the few before it weighed again. */
  add(sample: VehicleSample): void {
    const { samples } = this;
    const index = samples.findLastIndex(({ ts }) => ts <= sample.ts);
    if (samples[index]?.ts === sample.ts || (index < 0 && samples.length === MOTION_CONTEXT)) return;
    samples.splice(index + 1, 0, sample);
    if (samples.length > MOTION_CONTEXT) samples.shift();
    if (samples.at(-1) === sample) this.weigh(sample);
    else this.weighAgain();
  }

  forgetAfter(limit: Micros): void {
    if ((this.samples.at(-1)?.ts ?? 0) <= limit) return;
    this.samples = this.samples.filter(({ ts }) => ts <= limit);
    this.weighAgain();
  }

  private weighAgain(): void {
    this.trail = null;
    this.believed = null;
    for (const sample of this.samples) this.weigh(sample);
  }

  private weigh(sample: VehicleSample): void {
    const judged = judgeSample(this.trail, sample);
    if (judged) this.trail = judged.trail;
    if (!judged || isBelieved(judged.verdict)) this.believed = sample;
  }
}

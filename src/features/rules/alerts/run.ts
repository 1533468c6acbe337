import {
  evaluate,
  type Firing,
  type Moment,
  type RuleEnv,
  type RuleSpec,
  type RuleState,
} from '../../../domain/rules/index.js';
import type { Sample } from '../../../domain/signals/types.js';
import type { Micros } from '../../../domain/time.js';
import type { LiveValue } from '../../../signals/index.js';

/** `causedAt` is the time of the signal, or of the tick, that made the rule fire. */
export type CausedFiring = Firing & { causedAt: Micros };

/** How far one rule has come on one car. */
export interface Progress {
  revision: number;
  /** Rises with each write, so that a replica can tell whether its memory is behind. */
  version: number;
  /** The cursor is kept by field, because the fields of one report arrive one by one. */
  held: Record<string, LiveValue>;
  ts: Micros;
  lastDriveEnd: Micros;
  state: RuleState | null;
  wakeAt: Micros | null;
}

export function freshProgress(revision: number): Progress {
  return { revision, version: 0, held: {}, ts: 0, lastDriveEnd: 0, state: null, wakeAt: null };
}

/** Takes one rule through signals and the ticks between them. */
export class Run {
  readonly firings: CausedFiring[] = [];
  readonly progress: Progress;

  constructor(
    private readonly spec: RuleSpec,
    from: Progress,
    private readonly env: RuleEnv,
  ) {
    this.progress = { ...from, held: { ...from.held } };
  }

  /** Samples come in time order. Those before `since` only set the scene, as one moment. */
  feed(samples: readonly Sample[], since: Micros): void {
    const { held } = this.progress;
    const unseen = samples.filter(({ field, ts }) => ts > (held[field]?.ts ?? 0));
    let instant: Sample[] = [];
    unseen.forEach((sample, index) => {
      instant.push(sample);
      const next = unseen[index + 1];
      if (next && (next.ts === sample.ts || next.ts < since)) return;
      this.tickUntil(sample.ts);
      for (const { field, value, ts } of instant) held[field] = { value, ts };
      this.step(sample.ts, { changed: [...new Set(instant.map(({ field }) => field))] });
      instant = [];
    });
  }

  tickUntil(end: Micros): void {
    for (let due = this.progress.wakeAt; due !== null && due <= end; due = this.progress.wakeAt) {
      this.step(due);
      if ((this.progress.wakeAt ?? Infinity) <= due) return;
    }
  }

  step(causedAt: Micros, news: Partial<Moment> = {}): void {
    const { progress } = this;
    progress.ts = Math.max(progress.ts, causedAt);
    const values = Object.fromEntries(
      Object.entries(progress.held).map(([field, { value }]) => [field, value]),
    );
    const moment = { ts: progress.ts, values, changed: [], ...news };
    const { state, wakeAt, firings } = evaluate(this.spec, progress.state, moment, this.env);
    Object.assign(progress, { state, wakeAt });
    for (const firing of firings) this.firings.push({ ...firing, causedAt });
  }
}

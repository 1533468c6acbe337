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
import { NO_SIGHTINGS, type Sightings, sight } from './sightings.js';

/** `causedAt` is the time of the signal, or of the tick, that made the rule fire. */
export type CausedFiring = Firing & { causedAt: Micros };

/** How far one rule has come on one car. */
export interface Progress {
  revision: number;
  /** Rises with each write, so that a replica can tell whether its memory is behind. */
  version: number;
  /** The cursor is kept by field, because the fields of one report arrive one by one. */
  held: Record<string, LiveValue>;
  /** Absent until the rule has read a signal. */
  sightings?: Sightings;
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
      const changed = new Set(instant.filter((one) => this.hold(one)).map(({ field }) => field));
      if (changed.size > 0) this.step(sample.ts, { changed: [...changed] });
      instant = [];
    });
  }

  /** Moves the cursor past a sample, and takes its value if the rule may act on it. */
  private hold(sample: Sample): boolean {
    const { progress } = this;
    const { field, value, ts } = sample;
    const { sightings, shown, afresh } = sight(progress.sightings ?? NO_SIGHTINGS, sample);
    progress.sightings = sightings;
    progress.held[field] = { value: shown ? value : (progress.held[field]?.value ?? null), ts };
    if (afresh && this.spec.type.startsWith('geofence_')) progress.state = null;
    return shown;
  }

  /** When the rule next has something to do without a signal. */
  get wakeAt(): Micros {
    return Math.min(this.progress.wakeAt ?? Infinity, this.progress.sightings?.waiting?.due ?? Infinity);
  }

  tickUntil(end: Micros): void {
    const { sightings, held } = this.progress;
    if (sightings?.waiting && sightings.waiting.due <= end) {
      const { sample, due } = sightings.waiting;
      this.tickRuleUntil(due);
      this.progress.sightings = { ...sightings, waiting: null };
      held[sample.field] = { value: sample.value, ts: held[sample.field]?.ts ?? sample.ts };
      this.step(due, { changed: [sample.field] });
    }
    this.tickRuleUntil(end);
  }

  private tickRuleUntil(end: Micros): void {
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

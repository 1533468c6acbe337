import { Counter } from 'prom-client';
import { MOTION_CONTEXT, MOTION_FIELDS } from '../domain/motion/index.js';
import type { Signal } from '../domain/signals/types.js';
import type { Platform } from '../platform/platform.js';
import { type DeadLetter, insertDeadLetters } from './dead-letters.sql.js';
import type { LiveState } from './live/live-state.js';
import type { Source, VehicleSample } from './log/log.js';
import type { SignalLog } from './log/signal-log.js';
import type { VehicleRegistry } from './registry.js';
import { samplesStored } from './topics.js';

export interface Receipt {
  accepted: number;
  duplicates: number;
  /** Indexes of the signals that were dropped because their vehicle was deleted. */
  dropped: number[];
}

export interface StreamedBatch {
  samples: readonly VehicleSample[];
  /** How many of them were new. */
  stored: number;
}

export type Intake = Pick<LogIntake, 'append' | 'storeDeadLetters'>;

/**
 * An import's history is no news: only what may be a field's newest value goes to live state, and enough fixes and
 * odometer readings to judge the newest by.
 */
function newestPerField(samples: VehicleSample[]): VehicleSample[] {
  const byVehicle = new Map<number, Map<string, VehicleSample>>();
  const motion = new Map<string, VehicleSample[]>();
  for (const sample of samples) {
    if (MOTION_FIELDS.includes(sample.field)) {
      const key = `${sample.vehicleId} ${sample.field}`;
      if (!motion.get(key)?.push(sample)) motion.set(key, [sample]);
      continue;
    }
    const newest = byVehicle.get(sample.vehicleId);
    if (!newest) byVehicle.set(sample.vehicleId, new Map([[sample.field, sample]]));
    else if (sample.ts > (newest.get(sample.field)?.ts ?? 0)) newest.set(sample.field, sample);
  }
  const recent = [...motion.values()].flatMap((own) =>
    own.sort((a, b) => a.ts - b.ts).slice(-MOTION_CONTEXT),
  );
  return [...byVehicle.values()].flatMap((newest) => [...newest.values()]).concat(recent);
}

/** The one way into the log. Its writes resolve after the commit, and reject if it failed. */
export class LogIntake {
  private readonly streamListeners: ((batch: StreamedBatch) => void)[] = [];
  private readonly signalCount: Counter<'outcome'>;
  private readonly deadLetterCount: Counter<'code'>;

  constructor(
    private readonly platform: Pick<Platform, 'db' | 'bus' | 'clock' | 'metrics'>,
    private readonly parts: { log: SignalLog; registry: VehicleRegistry; live: LiveState },
  ) {
    const registers = [platform.metrics];
    this.signalCount = new Counter({
      name: 'voltrail_signals_total',
      help: 'Signals offered to the log. A conflict is a duplicate with another value.',
      labelNames: ['outcome'],
      registers,
    });
    this.deadLetterCount = new Counter({
      name: 'voltrail_dead_letters_total',
      help: 'Messages that could not be decoded.',
      labelNames: ['code'],
      registers,
    });
  }

  /** Hears what this process, and no other replica, has committed from the stream. It must be quick. */
  onStreamed(listener: (batch: StreamedBatch) => void): void {
    this.streamListeners.push(listener);
  }

  async append(signals: readonly Signal[], source: Source): Promise<Receipt> {
    if (signals.length === 0) return { accepted: 0, duplicates: 0, dropped: [] };
    const { log, registry, live } = this.parts;
    const ids = await registry.resolve(new Set(signals.map(({ vin }) => vin)));
    // Live state must know the past first, or it would take a late signal for the newest.
    await live.restore(ids.values());

    const samples: VehicleSample[] = [];
    const dropped: number[] = [];
    signals.forEach(({ vin, field, value, ts }, index) => {
      const vehicleId = ids.get(vin);
      if (vehicleId === undefined) dropped.push(index);
      else samples.push({ vehicleId, field, value, ts });
    });

    const { stored, conflicts, missingVehicles } = await log.append(samples, source);
    const missing = new Set(missingVehicles);
    const conflicting = new Set(conflicts);
    const kept =
      missing.size + conflicting.size === 0
        ? samples
        : samples.filter(({ vehicleId }, index) => !missing.has(vehicleId) && !conflicting.has(index));
    if (kept.length > 0) {
      this.platform.bus.publish(samplesStored, typeof source === 'string' ? kept : newestPerField(kept));
    }
    if (source === 'stream') for (const listener of this.streamListeners) listener({ samples: kept, stored });
    const duplicates = kept.length + conflicts.length - stored;
    const outcomes = {
      stored,
      duplicate: duplicates,
      conflict: conflicts.length,
      deleted_vehicle: dropped.length,
    };
    for (const [outcome, amount] of Object.entries(outcomes)) this.signalCount.inc({ outcome }, amount);
    if (missing.size === 0) return { accepted: stored, duplicates, dropped };

    // The remembered ids were stale. Their VINs may belong to new vehicles by now.
    for (const id of missing) registry.forget(id);
    const indexes = [...signals.keys()].filter((index) =>
      missing.has(ids.get(signals[index]?.vin ?? '') ?? 0),
    );
    const again = await this.append(
      indexes.map((index) => signals[index] as Signal),
      source,
    );
    return {
      accepted: stored + again.accepted,
      duplicates: duplicates + again.duplicates,
      dropped: [...dropped, ...again.dropped.map((index) => indexes[index] as number)],
    };
  }

  async storeDeadLetters(letters: readonly DeadLetter[]): Promise<void> {
    if (letters.length === 0) return;
    await insertDeadLetters(this.platform.db, letters, this.platform.clock.now());
    for (const { refusal } of letters) this.deadLetterCount.inc({ code: refusal.code });
  }
}

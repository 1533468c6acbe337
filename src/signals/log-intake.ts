import { Counter } from 'prom-client';
import type { Signal } from '../domain/signals/types.js';
import type { Platform } from '../platform/platform.js';
import { insertDeadLetters } from './dead-letters.sql.js';
import type { DeadLetter, Intake, Receipt, StreamedBatch, StreamWatch } from './intake.js';
import type { LiveState } from './live/live-state.js';
import type { SignalLog, Source, VehicleSample } from './log/log.js';
import type { VehicleRegistry } from './registry.js';
import { samplesStored } from './topics.js';

/** An import's history is no news: only what may be a field's newest value goes to live state. */
function newestPerField(samples: VehicleSample[]): VehicleSample[] {
  const byVehicle = new Map<number, Map<string, VehicleSample>>();
  for (const sample of samples) {
    const newest = byVehicle.get(sample.vehicleId);
    if (!newest) byVehicle.set(sample.vehicleId, new Map([[sample.field, sample]]));
    else if (sample.ts > (newest.get(sample.field)?.ts ?? 0)) newest.set(sample.field, sample);
  }
  return [...byVehicle.values()].flatMap((newest) => [...newest.values()]);
}

export class LogIntake implements Intake, StreamWatch {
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
    this.count({
      stored,
      duplicate: duplicates,
      conflict: conflicts.length,
      deleted_vehicle: dropped.length,
    });
    const receipt = { accepted: stored, duplicates, dropped };
    if (missing.size === 0) return receipt;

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

  private count(outcomes: Record<string, number>): void {
    for (const [outcome, amount] of Object.entries(outcomes)) this.signalCount.inc({ outcome }, amount);
  }
}

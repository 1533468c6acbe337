import { MOTION_CONTEXT, MOTION_FIELDS } from '../../domain/motion/index.js';
import { MINUTE, type Micros, SECOND } from '../../domain/time.js';
import { restored, resync } from '../../platform/bus/index.js';
import type { Platform } from '../../platform/platform.js';
import type { VehicleSample } from '../log/log.js';
import { inTimeOrder } from '../log/scan.js';
import type { SignalLog } from '../log/signal-log.js';
import { samplesStored, signalsErased, vehicleDeleted } from '../topics.js';
import { RecentMotion } from './motion.js';

export type LiveValue = Pick<VehicleSample, 'value' | 'ts'>;
export type LiveValues = ReadonlyMap<string, LiveValue>;

/** A car's clock may run this far ahead before its stamp counts as being in the future. */
const CLOCK_SKEW: Micros = 10 * SECOND;
const CURRENT: Micros = 2 * MINUTE;

function supersedes(ts: Micros, held: LiveValue | undefined, now: Micros): boolean {
  if (!held || ts > held.ts) return true;
  return held.ts > now + CLOCK_SKEW && ts < held.ts && ts > now - CURRENT;
}

/** The newest believed value of every field, in memory. After a restart a vehicle is restored from the log. */
export class LiveState {
  private readonly vehicles = new Map<number, Map<string, LiveValue>>();
  private readonly motion = new Map<string, RecentMotion>();
  private readonly restored = new Set<number>();
  private resyncs = 0;
  private readonly listeners = new Set<(changes: VehicleSample[]) => void>();

  constructor(
    private readonly platform: Pick<Platform, 'bus' | 'clock'>,
    private readonly log: SignalLog,
  ) {
    platform.bus.subscribe(samplesStored, (samples) => this.announce(this.apply(samples)));
    platform.bus.subscribe(resync, () => {
      this.resyncs++;
      this.restored.clear();
    });
    platform.bus.subscribe(restored, () => {
      this.vehicles.clear();
      this.motion.clear();
      this.restored.clear();
    });
    platform.bus.subscribe(signalsErased, ({ vehicleIds }) => this.forget(vehicleIds));
    platform.bus.subscribe(vehicleDeleted, ({ id }) => this.forget([id]));
  }

  async of(vehicleId: number): Promise<LiveValues> {
    if (!this.restored.has(vehicleId)) await this.restore([vehicleId]);
    return this.peek(vehicleId);
  }

  /** What is in memory. Complete only after `restore`. */
  peek(vehicleId: number): LiveValues {
    return this.vehicles.get(vehicleId) ?? new Map();
  }

  async restore(vehicleIds: Iterable<number>): Promise<void> {
    const missing = [...vehicleIds].filter((id) => !this.restored.has(id));
    if (missing.length === 0) return;
    const { resyncs } = this;
    const upTo = this.platform.clock.now() + CLOCK_SKEW;
    const latest = await this.log.latest(missing, upTo);
    this.apply((await this.motionBefore(latest, upTo + 1)).concat(latest));
    // A read that began before a resync may lack the very signals whose messages were lost.
    if (resyncs === this.resyncs) for (const id of missing) this.restored.add(id);
  }

  /** Tells of each sample that became a field's newest. Returns the function that unsubscribes. */
  onChange(listener: (changes: VehicleSample[]) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  private forget(vehicleIds: number[]): void {
    for (const id of vehicleIds) {
      this.vehicles.delete(id);
      for (const field of MOTION_FIELDS) this.motion.delete(`${id} ${field}`);
      this.restored.delete(id);
    }
  }

  /** The fixes and odometer readings that the newest ones are judged by, oldest first. */
  private async motionBefore(latest: VehicleSample[], to: Micros): Promise<VehicleSample[]> {
    const ids = new Set(
      latest.filter(({ field }) => MOTION_FIELDS.includes(field)).map((one) => one.vehicleId),
    );
    if (ids.size === 0) return [];
    const reads = [...ids].map((vehicleId) => ({ vehicleId, fields: MOTION_FIELDS, to }));
    const answers = await this.log.readMany(reads, { newestFirst: true, limitPerField: MOTION_CONTEXT });
    return answers.flatMap(({ vehicleId, found }) =>
      inTimeOrder(found).map((sample) => ({ ...sample, vehicleId })),
    );
  }

  /** The sample that a fix or an odometer reading makes the newest believed one, if that changes. */
  private believe(sample: VehicleSample, held: LiveValue | undefined, now: Micros): VehicleSample | null {
    const key = `${sample.vehicleId} ${sample.field}`;
    let recent = this.motion.get(key);
    if (!recent) {
      recent = new RecentMotion();
      this.motion.set(key, recent);
    }
    if (sample.ts > now - CURRENT) recent.forgetAfter(Math.max(now + CLOCK_SKEW, sample.ts));
    recent.add(sample);
    return recent.believed?.ts === held?.ts ? null : recent.believed;
  }

  private apply(samples: readonly VehicleSample[]): VehicleSample[] {
    const now = this.platform.clock.now();
    const changes: VehicleSample[] = [];
    for (const sample of samples) {
      const { vehicleId, field } = sample;
      let values = this.vehicles.get(vehicleId);
      if (!values) {
        values = new Map();
        this.vehicles.set(vehicleId, values);
      }
      const held = values.get(field);
      const judged = MOTION_FIELDS.includes(field);
      const newest = judged ? this.believe(sample, held, now) : supersedes(sample.ts, held, now) && sample;
      if (!newest) continue;
      values.set(field, { value: newest.value, ts: newest.ts });
      changes.push(newest);
    }
    return changes;
  }

  private announce(changes: VehicleSample[]): void {
    if (changes.length > 0) for (const listener of this.listeners) listener(changes);
  }
}

import { setTimeout as delay } from 'node:timers/promises';
import { Counter, Gauge } from 'prom-client';
import { MINUTE, type Micros, SECOND } from '../../domain/time.js';
import { isConnectionFailure } from '../../platform/database/index.js';
import type { Platform } from '../../platform/platform.js';
import type { RecurringJob } from '../../platform/scheduler.js';
import type { LogIntake } from '../intake.js';
import { samplesStored } from '../topics.js';
import { runBatch } from './batch.js';
import {
  type Claim,
  claimVehicles,
  countWaiting,
  postponeClaim,
  presenceLease,
  RETRY_PAUSE,
} from './claims.sql.js';
import { IngestThrottle } from './ingest-throttle.js';
import { RunningBatches } from './running-batches.js';
import { idsOf, type VehicleStep } from './step.js';

const CLAIM_SIZE = 25;
/** A batch computes without a break, and live events wait for it meanwhile. */
const CONTESTED_CLAIM_SIZE = 10;
/** A vehicle with more new history than this is a batch by itself. */
const SHORT: Micros = 5 * MINUTE;
const PRESENCE: Micros = 9 * SECOND;
const IDLE_PAUSE: Micros = SECOND;
/** Signals that arrive within this span share a pass. After a lull half will do, and an alert comes sooner. */
const GATHER_MS = 100;

function batchesOf(claims: Claim[], now: Micros): Claim[][] {
  const isShort = ({ dirtyFrom, dirtyTo }: Claim): boolean =>
    dirtyFrom === null || Math.min(dirtyTo ?? now, now) - dirtyFrom <= SHORT;
  const long = claims.filter((claim) => !isShort(claim));
  return [claims.filter(isShort), ...long.map((claim) => [claim])].filter((batch) => batch.length > 0);
}

/** Gives each vehicle with new signals, or a due wake-up, to one worker at a time. */
export class VehicleWorker {
  private readonly steps: VehicleStep[] = [];
  private sweeping: Promise<unknown> = Promise.resolve();
  private passedAt = 0;
  private readonly throttle = new IngestThrottle();
  private readonly waiting: Gauge;
  private readonly fallbacks: Counter<'reason'>;

  constructor(
    private readonly platform: Pick<Platform, 'db' | 'clock' | 'leases' | 'log' | 'metrics'>,
    stream: Pick<LogIntake, 'onStreamed'>,
  ) {
    this.waiting = new Gauge({
      name: 'voltrail_vehicles_waiting',
      help: 'Vehicles whose history and rules were behind the log when the worker last counted.',
      registers: [platform.metrics],
    });
    this.fallbacks = new Counter({
      name: 'voltrail_pass_fallbacks_total',
      help: 'Passes that went again alone, because their batch failed or they were too long for one.',
      labelNames: ['reason'],
      registers: [platform.metrics],
    });
    for (const reason of ['failed', 'long']) this.fallbacks.inc({ reason }, 0);
    stream.onStreamed(({ samples }) => this.throttle.noteCommit(samples.length));
  }

  addStep(step: VehicleStep): void {
    this.steps.push(step);
  }

  readonly job: RecurringJob = {
    name: 'vehicle-worker',
    every: IDLE_PAUSE,
    wakeOn: [samplesStored],
    run: async (signal) => {
      await delay(performance.now() - this.passedAt < GATHER_MS ? GATHER_MS : GATHER_MS / 2);
      if ((await this.sweep(signal)) > 0) this.passedAt = performance.now();
    },
  };

  /** Resolves once these vehicles' history (by default every vehicle's) reflects the log and the clock. */
  async drain(vehicleIds: number[] | null = null): Promise<void> {
    const { db, clock } = this.platform;
    await this.sweep();
    while ((await countWaiting(db, clock.now(), vehicleIds)) > 0) {
      // Another replica has the rest.
      if ((await this.sweep()) === 0) await delay(GATHER_MS);
    }
  }

  /** One pass for each vehicle that is due. Sweeps take turns, because claims are held by process. */
  private sweep(signal?: AbortSignal): Promise<number> {
    const sweep = this.sweeping.then(() => this.passOverDue(signal));
    this.sweeping = sweep.catch(() => 0);
    return sweep;
  }

  private async passOverDue(signal?: AbortSignal): Promise<number> {
    const { db, clock, leases } = this.platform;
    const due = await countWaiting(db, clock.now(), null);
    this.waiting.set(due);
    let passes = 0;
    if (due === 0) return passes;
    const running = new RunningBatches((batch) => this.passOver(batch, signal));
    const dispatch = async (): Promise<void> => {
      // While a long pass goes on, the vehicles that fall due meanwhile are served too.
      while ((passes < due || (await running.anyIsLong())) && !signal?.aborted) {
        const busy = running.vehicleIds;
        const size = this.throttle.contested ? CONTESTED_CLAIM_SIZE : CLAIM_SIZE;
        const claims = await claimVehicles(db, leases.holder, clock.now(), size, busy);
        if (claims.length === 0 && busy.length === 0) return;
        for (const batch of batchesOf(claims, clock.now())) {
          if (signal?.aborted) return;
          await this.throttle.rest();
          const hurry = due > CLAIM_SIZE && !this.throttle.contested;
          await running.start(batch, hurry);
        }
        passes += claims.length;
        if (claims.length === 0) await running.pause(GATHER_MS);
      }
    };
    await leases.whileHolding(presenceLease(leases.holder), PRESENCE, () =>
      dispatch().finally(() => running.finish()),
    );
    this.waiting.set(await countWaiting(db, clock.now(), null));
    return passes;
  }

  /** Gives the claims that must go again, each alone. */
  private async passOver(batch: Claim[], signal?: AbortSignal): Promise<Claim[]> {
    const { db, clock, leases, log } = this.platform;
    const now = clock.now();
    try {
      const passes = batch.map((claim) => ({ ...claim, now, signal }));
      const long = await runBatch(db, leases.holder, this.steps, passes);
      if (long.length > 0) {
        this.fallbacks.inc({ reason: 'long' }, long.length);
        log.debug({ vehicles: idsOf(long) }, 'Long passes left their batch, to go alone');
      }
      return long;
    } catch (err) {
      if (signal?.aborted) return [];
      if (isConnectionFailure(err)) throw err;
      if (batch.length > 1) {
        this.fallbacks.inc({ reason: 'failed' }, batch.length);
        log.warn({ err, vehicles: idsOf(batch) }, 'Could not update a batch of vehicles; trying each alone');
        return batch;
      }
      for (const { vehicleId } of batch) {
        log.error({ err, vehicle: vehicleId }, 'Could not update a vehicle; trying again in a minute');
        await postponeClaim(db, leases.holder, vehicleId, clock.now() + RETRY_PAUSE);
      }
      return [];
    }
  }
}

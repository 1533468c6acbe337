import { setTimeout as delay } from 'node:timers/promises';
import { Gauge } from 'prom-client';
import { type Micros, SECOND } from '../../domain/time.js';
import { isConnectionFailure, type Sql } from '../../platform/database/index.js';
import type { Platform } from '../../platform/services.js';
import type { StreamWatch } from '../intake.js';
import {
  type Claim,
  claimVehicles,
  countWaiting,
  finishClaim,
  postponeClaim,
  presenceLease,
  RETRY_PAUSE,
} from './claims.js';
import { Lanes } from './lanes.js';
import { RightOfWay } from './right-of-way.js';

export interface Pass extends Claim {
  now: Micros;
  signal: AbortSignal | undefined;
}

export interface StepResult {
  /** When the step wants to run again even if the car stays silent. */
  wakeAt: Micros | null;
  /** Writes in the pass's one transaction. What it returns runs after the commit. */
  commit(tx: Sql): Promise<() => void>;
}

/** Reads and computes outside any transaction, so that a long pass holds up nobody. */
export type VehicleStep = (pass: Pass) => Promise<StepResult>;

const CLAIM_SIZE = 20;
const PRESENCE: Micros = 9 * SECOND;
const IDLE_PAUSE: Micros = SECOND;
/** Signals that arrive within this span share a pass. */
const GATHER_MS = 100;

/** Gives each vehicle with new signals, or a due wake-up, to one worker at a time. */
export class VehicleWorker {
  private readonly steps: VehicleStep[] = [];
  private sweeping: Promise<unknown> = Promise.resolve();

  private readonly rightOfWay = new RightOfWay();
  private readonly waiting: Gauge;

  constructor(
    private readonly platform: Platform,
    stream: StreamWatch,
  ) {
    this.waiting = new Gauge({
      name: 'voltrail_vehicles_waiting',
      help: 'Vehicles whose history and rules were behind the log when the worker last counted.',
      registers: [platform.metrics],
    });
    stream.onStreamed(({ samples }) => this.rightOfWay.noteCommit(samples.length));
  }

  addStep(step: VehicleStep): void {
    this.steps.push(step);
  }

  start(): void {
    const { jobs, bus } = this.platform;
    const job = jobs.start({
      name: 'vehicle-worker',
      every: IDLE_PAUSE,
      run: async (signal) => {
        await delay(GATHER_MS);
        await this.sweep(signal);
      },
    });
    bus.subscribe('samples', job.wake);
  }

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
    const lanes = new Lanes();
    const dispatch = async (): Promise<void> => {
      // While a long pass goes on, the vehicles that fall due meanwhile are served too.
      while ((passes < due || (await lanes.anyIsLong())) && !signal?.aborted) {
        const busy = lanes.vehicleIds;
        const claims = await claimVehicles(db, leases.holder, clock.now(), CLAIM_SIZE, busy);
        if (claims.length === 0 && busy.length === 0) return;
        for (const claim of claims) {
          if (signal?.aborted) return;
          await this.rightOfWay.rest();
          const hurry = due > CLAIM_SIZE && !this.rightOfWay.contested;
          await lanes.start(claim.vehicleId, () => this.passOrPostpone(claim, signal), hurry);
        }
        passes += claims.length;
        if (claims.length === 0) await lanes.pause(GATHER_MS);
      }
    };
    await leases.whileHolding(presenceLease(leases.holder), PRESENCE, () =>
      dispatch().finally(() => lanes.finish()),
    );
    this.waiting.set(await countWaiting(db, clock.now(), null));
    return passes;
  }

  private async passOrPostpone(claim: Claim, signal?: AbortSignal): Promise<void> {
    const { db, clock, leases, log } = this.platform;
    try {
      await this.pass({ ...claim, now: clock.now(), signal });
    } catch (error) {
      if (signal?.aborted) return;
      if (isConnectionFailure(error)) throw error;
      log.error(
        { err: error, vehicle: claim.vehicleId },
        'Could not update a vehicle; trying again in a minute',
      );
      await postponeClaim(db, leases.holder, claim.vehicleId, clock.now() + RETRY_PAUSE);
    }
  }

  private async pass(pass: Pass): Promise<void> {
    const { db, leases } = this.platform;
    const results: StepResult[] = [];
    for (const step of this.steps) results.push(await step(pass));
    const wakeUps = results.flatMap(({ wakeAt }) => (wakeAt === null ? [] : [Math.ceil(wakeAt)]));
    const wakeAt = wakeUps.length > 0 ? Math.min(...wakeUps) : null;

    const announcements: (() => void)[] = [];
    await db.transaction(async (tx) => {
      // A second's margin keeps the vehicle due on a replica whose clock is a little behind.
      const now = pass.now - SECOND;
      if (!(await finishClaim(tx, leases.holder, pass.vehicleId, { now, wakeAt }))) return;
      for (const result of results) announcements.push(await result.commit(tx));
    });
    for (const announce of announcements) announce();
  }
}

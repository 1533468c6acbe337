import { setTimeout as delay } from 'node:timers/promises';
import { Gauge } from 'prom-client';
import { MINUTE, type Micros, SECOND } from '../../domain/time.js';
import { gatheredWrite, isConnectionFailure } from '../../platform/database/index.js';
import type { Platform } from '../../platform/platform.js';
import type { RecurringJob } from '../../platform/scheduler.js';
import type { StreamWatch } from '../intake.js';
import { samplesStored } from '../topics.js';
import {
  type Claim,
  claimVehicles,
  countWaiting,
  postponeClaim,
  presenceLease,
  RETRY_PAUSE,
} from './claims.js';
import { type Computed, commitPasses } from './commit.js';
import { IngestThrottle } from './ingest-throttle.js';
import { Lanes } from './lanes.js';
import type { StepResult, VehicleStep } from './step.js';

const CLAIM_SIZE = 25;
/** A convoy computes without a break, and live events wait for it meanwhile. */
const CONTESTED_CLAIM_SIZE = 10;
/** A vehicle with more new history than this has a lane and a transaction of its own. */
const SHORT: Micros = 5 * MINUTE;
const PRESENCE: Micros = 9 * SECOND;
const IDLE_PAUSE: Micros = SECOND;
/** Signals that arrive within this span share a pass. */
const GATHER_MS = 100;

/** Short passes start together, and so meet at each statement and at the commit, and share them. */
function convoysOf(claims: Claim[], now: Micros): Claim[][] {
  const isShort = ({ dirtyFrom, dirtyTo }: Claim): boolean =>
    dirtyFrom === null || Math.min(dirtyTo ?? now, now) - dirtyFrom <= SHORT;
  const convoys = [
    claims.filter(isShort),
    ...claims.filter((claim) => !isShort(claim)).map((claim) => [claim]),
  ];
  return convoys.filter((convoy) => convoy.length > 0);
}

/** Gives each vehicle with new signals, or a due wake-up, to one worker at a time. */
export class VehicleWorker {
  private readonly steps: VehicleStep[] = [];
  private sweeping: Promise<unknown> = Promise.resolve();

  private readonly throttle = new IngestThrottle();
  private readonly waiting: Gauge;
  private readonly commitTogether = gatheredWrite<Computed>((_, passes) => this.commit(passes));

  constructor(
    private readonly platform: Platform,
    stream: StreamWatch,
  ) {
    this.waiting = new Gauge({
      name: 'voltrail_vehicles_waiting',
      help: 'Vehicles whose history and rules were behind the log when the worker last counted.',
      registers: [platform.metrics],
    });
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
      await delay(GATHER_MS);
      await this.sweep(signal);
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
    const lanes = new Lanes();
    const dispatch = async (): Promise<void> => {
      // While a long pass goes on, the vehicles that fall due meanwhile are served too.
      while ((passes < due || (await lanes.anyIsLong())) && !signal?.aborted) {
        const busy = lanes.vehicleIds;
        const size = this.throttle.contested ? CONTESTED_CLAIM_SIZE : CLAIM_SIZE;
        const claims = await claimVehicles(db, leases.holder, clock.now(), size, busy);
        if (claims.length === 0 && busy.length === 0) return;
        for (const convoy of convoysOf(claims, clock.now())) {
          if (signal?.aborted) return;
          await this.throttle.rest();
          const hurry = due > CLAIM_SIZE && !this.throttle.contested;
          await lanes.start(convoy, (claim) => this.passOrPostpone(claim, convoy.length > 1, signal), hurry);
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

  private async passOrPostpone(claim: Claim, inCompany: boolean, signal?: AbortSignal): Promise<void> {
    const { db, clock, leases, log } = this.platform;
    try {
      const computed = await this.compute(claim, signal);
      await (inCompany ? this.commitTogether(db, computed) : this.commit([computed]));
    } catch (error) {
      if (signal?.aborted) return;
      if (isConnectionFailure(error)) throw error;
      // The fault may have been another vehicle's.
      if (inCompany) return this.passOrPostpone(claim, false, signal);
      log.error(
        { err: error, vehicle: claim.vehicleId },
        'Could not update a vehicle; trying again in a minute',
      );
      await postponeClaim(db, leases.holder, claim.vehicleId, clock.now() + RETRY_PAUSE);
    }
  }

  private async compute(claim: Claim, signal?: AbortSignal): Promise<Computed> {
    const pass = { ...claim, now: this.platform.clock.now(), signal };
    const results: StepResult[] = [];
    for (const step of this.steps) results.push(await step(pass));
    return { vehicleId: pass.vehicleId, now: pass.now, results };
  }

  private commit(passes: readonly Computed[]): Promise<void> {
    return commitPasses(this.platform.db, this.platform.leases.holder, passes);
  }
}

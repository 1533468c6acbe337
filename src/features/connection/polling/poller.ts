import pLimit from 'p-limit';
import pMap from 'p-map';
import { messageOf } from '../../../domain/errors.js';
import {
  activityOf,
  afterAsking,
  afterData,
  byUrgency,
  newsIn,
  type Pace,
  type Plan,
  type PollMemory,
  type PollRules,
  paceOf,
  plan,
  UNSEEN_CAR,
  withEndedRoute,
} from '../../../domain/polling/index.js';
import { signalsFromVehicleData } from '../../../domain/signals/polled.js';
import { asNumber, heldIn } from '../../../domain/signals/readings.js';
import type { Signal } from '../../../domain/signals/types.js';
import { formatTimestamp, type Micros, SECOND } from '../../../domain/time.js';
import { vehicleAsleep } from '../../../tesla/index.js';
import { vehicle } from '../../accounts/index.js';
import { type LinkedVehicle, loadMemories, saveMemories } from '../fleet.sql.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { RELAYS } from '../relay/relays.js';
import { PRICES } from '../usage/bill.js';
import type { Usage } from '../usage/usage.js';
import { VehicleLists } from './lists.js';
import { observe } from './observe.js';
import type { PollingStatus } from './schema.js';

/** Keeps a round short, so that the lists are read again and drives keep their turn. */
const MAX_CALLS_PER_ROUND = 500;
/** The stream's odometer is throttled, so it may rest a little short of the true one. */
const MOVED_M = 200;

type PollNeeds = Needs<'config' | 'clock' | 'db' | 'live' | 'intake' | 'registry' | 'settings'> & {
  tesla: TeslaLink;
  usage: Usage;
};

interface Car extends Pick<LinkedVehicle, 'vehicleId' | 'vin' | 'relay'> {
  memory: PollMemory;
}

const timestampOf = (time: Micros | null): string | null => (time === null ? null : formatTimestamp(time));

/** Tesla's budget sets the pace only of the calls that Tesla bills this install for. */
const slowdownOf = ({ relay }: Pick<Car, 'relay'>, pace: Pace): number =>
  relay ? RELAYS[relay].slowdown : pace.slowdown;

export class Poller {
  private readonly lists: VehicleLists;
  private readonly rules: PollRules;
  private readonly inTurn = pLimit(1);

  constructor(private readonly needs: PollNeeds) {
    const { config } = needs;
    this.lists = new VehicleLists(needs);
    this.rules = {
      driving: config.POLL_DRIVING_INTERVAL_S * SECOND,
      charging: config.POLL_CHARGING_INTERVAL_S * SECOND,
      sleepPause: config.POLL_SLEEP_PAUSE_S * SECOND,
      streamStale: config.POLL_STREAM_STALE_S * SECOND,
      maxDriveSilence: config.DRIVE_MAX_SILENCE_S * SECOND,
    };
  }

  /** Reads the vehicle lists and polls the cars that are due. Rounds never overlap. */
  tick(stopping?: AbortSignal): Promise<void> {
    return this.inTurn(() => this.runRound(stopping));
  }

  /** Of these vehicles, or of all that are linked. */
  async status(ids: number[] | null = null): Promise<PollingStatus> {
    const { tesla, db, clock } = this.needs;
    const wanted = ids && new Set(ids);
    const linked = (await tesla.linkedVehicles()).filter(({ vehicleId }) => wanted?.has(vehicleId) ?? true);
    const memories = await loadMemories(db, ids);
    const pace = await this.pace();
    const halt = await this.haltReason();

    const vehicles = linked.map(({ vehicleId, relay }) => {
      const memory = memories.get(vehicleId) ?? UNSEEN_CAR;
      const planned = plan(memory, this.rules, slowdownOf({ relay }, pace), clock.now());
      const isUnaffordable =
        !relay && pace.calls === 0 && planned.dueAt !== null && planned.mode !== 'streaming';
      const pause = halt ?? (isUnaffordable ? 'The budget released so far this month is spent.' : null);
      const { mode, dueAt, reason }: Plan = pause ? { mode: 'paused', dueAt: null, reason: pause } : planned;
      return {
        vehicle_id: vehicleId,
        mode,
        reason,
        next_poll_at: timestampOf(dueAt),
        last_poll_at: timestampOf(memory.polledAt),
        last_streamed_at: timestampOf(memory.streamedAt),
        last_error: memory.problem,
      };
    });
    return { running: halt === null, slowdown: pace.slowdown, outgrown_budget: pace.outgrown, vehicles };
  }

  /** Fetches and logs data that a user asked for. The memory must know of it, or would take it for the stream's. */
  async pollNow(vehicleId: number, actorId: number): Promise<Record<string, unknown>> {
    const { db, clock, intake, live, tesla, registry } = this.needs;
    const vin = (await registry.vinOf(vehicleId)) ?? vehicle.missing();
    // Asking a sleeping car for data is billed, and asking whether it sleeps is not.
    const state = await tesla.vehicleState(vehicleId, { actorId });
    if (state === 'asleep') throw vehicleAsleep('The vehicle is asleep. Wake it first.');
    // Tesla lists many a sleeping car as offline.
    if (state === 'offline') throw vehicleAsleep();
    const response = await tesla.vehicleData(vehicleId, { actorId });
    const signals = withEndedRoute(
      signalsFromVehicleData(vin, response, clock.now()),
      await live.of(vehicleId),
    );
    const memory = (await loadMemories(db, [vehicleId])).get(vehicleId) ?? UNSEEN_CAR;
    const wroteUpTo = Math.max(memory.wroteUpTo, ...signals.map(({ ts }) => ts));
    await saveMemories(db, [{ vehicleId, memory: { ...memory, wroteUpTo } }]);
    await intake.append(signals, 'poll');
    return JSON.parse(JSON.stringify(response), (_key, value) => (value === '<invalid>' ? null : value));
  }

  private async haltReason(): Promise<string | null> {
    if (!this.needs.config.POLL_ENABLED) return 'POLL_ENABLED is false.';
    const { suspended } = await this.needs.settings.install();
    return suspended ? 'Calls to the vendor are suspended.' : null;
  }

  private async pace(): Promise<Pace> {
    return paceOf(await this.needs.usage.month(), PRICES.data, this.needs.clock.now());
  }

  private async runRound(stopping?: AbortSignal): Promise<void> {
    const { clock, config } = this.needs;
    if (await this.haltReason()) return;
    const cars = await this.observeFleet(stopping);
    if (cars.length === 0) return;
    const pace = await this.pace();
    let affordable = pace.calls;
    const now = clock.now();
    const due = cars
      .map((car) => ({ car, ...plan(car.memory, this.rules, slowdownOf(car, pace), now) }))
      .filter(({ dueAt }) => dueAt !== null && dueAt <= now)
      .sort(byUrgency)
      .filter(({ car }) => car.relay !== null || affordable-- > 0)
      .slice(0, MAX_CALLS_PER_ROUND);
    await pMap(due, ({ car }) => (stopping?.aborted ? undefined : this.poll(car)), {
      concurrency: config.POLL_CONCURRENCY,
      stopOnError: false,
    });
  }

  /** Memories are read anew each round, since another replica may have run the last one. */
  private async observeFleet(stopping?: AbortSignal): Promise<Car[]> {
    const { tesla, db, live, intake, clock } = this.needs;
    const linked = await tesla.linkedVehicles();
    if (linked.length === 0) return [];
    const listings = await this.lists.read(linked, stopping);
    const memories = await loadMemories(db, null);
    await live.restore(linked.map(({ vehicleId }) => vehicleId));

    const now = clock.now();
    const changed: Car[] = [];
    const signals: Signal[] = [];
    const cars = linked.map(({ vehicleId, vin, relay }) => {
      const before = memories.get(vehicleId) ?? UNSEEN_CAR;
      const { memory, connectivity } = observe(before, live.peek(vehicleId), listings.get(vin), now);
      if (memory !== before) changed.push({ vehicleId, vin, relay, memory });
      if (connectivity) signals.push({ vin, field: 'Connectivity', value: connectivity, ts: now });
      return { vehicleId, vin, relay, memory };
    });
    // Memory goes first: after a crash in between, these signals would be taken for the stream's.
    await saveMemories(db, changed);
    await intake.append(signals, 'poll');
    return cars;
  }

  private async poll({ vehicleId, vin, memory }: Car): Promise<void> {
    const { tesla, db, live, intake, clock } = this.needs;
    const asked = afterAsking(memory, clock.now());
    let response: unknown;
    try {
      response = await tesla.vehicleData(vehicleId);
    } catch (error) {
      return saveMemories(db, [{ vehicleId, memory: { ...asked, problem: messageOf(error) } }]);
    }
    const known = live.peek(vehicleId);
    const activity = activityOf(response);
    const signals = newsIn(signalsFromVehicleData(vin, response, clock.now()), known, activity);
    const from = asNumber(heldIn(known, 'Odometer'));
    const to = asNumber(signals.find(({ field }) => field === 'Odometer')?.value);
    const hasMoved = from !== null && to !== null && to - from > MOVED_M;

    const wroteUpTo = Math.max(memory.wroteUpTo, signals[0]?.ts ?? 0);
    const next = { ...afterData(asked, activity, hasMoved, clock.now()), wroteUpTo };
    await saveMemories(db, [{ vehicleId, memory: next }]);
    await intake.append(signals, 'poll');
  }
}

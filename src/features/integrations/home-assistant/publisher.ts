import { SECOND } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { VehicleEntity } from '../../../signals/index.js';
import { settingsChanged } from '../../accounts/index.js';
import { timelineChanged } from '../../history/index.js';
import { geofenceChanged } from '../../places/index.js';
import type { Vehicle } from '../../vehicles/index.js';
import type { Needs } from '../needs.js';
import { Statuses } from '../teslamate/statuses.js';
import { TeslaMateTopics } from '../teslamate/topics.js';
import { Connection } from './connection.js';
import type { BrokerCheck } from './controls/broker-check.js';
import { Controls, type ControlsNeeds } from './controls/controls.js';
import { ControlTopics } from './controls/topics.js';
import { Topics } from './topics.js';

/** Bounds the share of the process that a large fleet takes. The other cars wait their turn. */
const CARS_PER_PASS = 200;

type PublisherNeeds = Needs<'db' | 'bus' | 'live' | 'fleet' | 'geofences' | 'config' | 'settings'>;

/** Brings the broker in line with the cars, for the life of one connection. */
class Publisher {
  private readonly changed = new Set<number>();
  /** Forgetting a car's revision has all but its signals read again. */
  private readonly revisions = new Map<number, string>();
  private readonly statuses: Statuses;
  private readonly teslaMate: TeslaMateTopics;
  private readonly sent = new Map<number, Map<string, string>>();
  /** The cars that are to have controls, and for each whether it may be opened. */
  private offers = new Map<number, boolean>();
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly needs: PublisherNeeds,
    private readonly topics: Topics,
    private readonly connection: Connection,
    private readonly controls: Controls,
  ) {
    this.statuses = new Statuses(needs);
    this.teslaMate = new TeslaMateTopics(needs, connection, (id) => topics.teslaMateMarker(id));
    this.subscriptions = [
      // This is all that ingest pays.
      needs.live.onChange((changes) => {
        for (const { vehicleId } of changes) this.changed.add(vehicleId);
      }),
      needs.bus.subscribe(timelineChanged, (changes) => {
        for (const { kind, row } of changes) if (kind === 'state') this.revisions.delete(row.vehicle_id);
      }),
      needs.bus.subscribe(geofenceChanged, () => this.revisions.clear()),
      needs.bus.subscribe(settingsChanged, () => this.revisions.clear()),
      needs.bus.subscribe(resync, () => this.revisions.clear()),
    ];
  }

  async pass(): Promise<void> {
    const { connection, needs } = this;
    connection.check();
    const cars = needs.db.em().qb(VehicleEntity).select(['id', 'state', 'synced_at', 'healthy', 'owner_id']);
    const revisions = new Map((await cars.execute()).map((row) => [row.id, JSON.stringify(row)]));
    for (const [id, revision] of revisions) {
      if (this.revisions.get(id) === revision) continue;
      this.revisions.set(id, revision);
      this.statuses.forget(id);
      this.changed.add(id);
    }
    await this.offerControls(revisions.keys());
    for (const id of await this.teslaMate.assign([...revisions.keys()])) this.changed.add(id);
    for (const id of connection.marked) if (!revisions.has(id)) await this.clear(id);

    const due = [...this.changed].slice(0, CARS_PER_PASS);
    for (const id of due) this.changed.delete(id);
    for (const vehicle of due.length > 0 ? await needs.fleet.find({ id: due }) : [])
      await this.publish(vehicle);
    await connection.stayOnline();
  }

  stop(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private async offerControls(vehicleIds: Iterable<number>): Promise<void> {
    const { connection, controls } = this;
    const offers = await controls.pass(vehicleIds);
    for (const [id, unlocking] of offers) if (this.offers.get(id) !== unlocking) this.changed.add(id);
    this.offers = offers;
    for (const id of connection.controlled) {
      if (offers.has(id)) continue;
      const topics = controls.topics.all(id);
      await connection.publish(topics.map((topic) => [topic, '']));
      for (const topic of topics) this.sent.get(id)?.delete(topic);
      connection.controlled.delete(id);
    }
  }

  private controlMessages(vehicle: Vehicle): [topic: string, payload: string][] {
    const unlocking = this.offers.get(vehicle.id);
    if (unlocking === undefined) return [];
    this.connection.controlled.add(vehicle.id);
    return this.controls.topics.of(vehicle, this.needs.live.peek(vehicle.id), unlocking);
  }

  private async publish(vehicle: Vehicle): Promise<void> {
    const values = await this.statuses.of(vehicle);
    const messages = new Map([...this.topics.of({ vehicle, values }), ...this.controlMessages(vehicle)]);
    await this.teslaMate.publish(vehicle.id, values);
    const before = this.sent.get(vehicle.id);
    this.connection.marked.add(vehicle.id);
    await this.connection.publish([...messages].filter(([topic, payload]) => before?.get(topic) !== payload));
    this.sent.set(vehicle.id, messages);
  }

  private async clear(id: number): Promise<void> {
    await this.connection.publish(this.topics.all(id).map((topic) => [topic, '']));
    for (const known of [this.connection.marked, this.sent, this.revisions]) known.delete(id);
    this.statuses.forget(id);
  }
}

/** Publishes from one replica. The others, and one that lost its broker, try again every few seconds. */
export function homeAssistantJob(needs: PublisherNeeds & ControlsNeeds, broker: BrokerCheck): RecurringJob {
  async function run(stopping: AbortSignal): Promise<void> {
    const topics = new Topics(needs.config);
    const connection = await Connection.open(needs, topics);
    const controls = new Controls(needs, broker, new ControlTopics(topics));
    const publisher = new Publisher(needs, topics, connection, controls);
    stopping.addEventListener('abort', () => {
      connection.hurry();
      controls.hurry();
    });
    try {
      await connection.subscribe();
      while (!stopping.aborted) {
        await publisher.pass();
        await needs.clock.sleep(SECOND, stopping);
      }
    } finally {
      publisher.stop();
      await Promise.all([controls.close(), connection.close()]);
    }
  }
  return { name: 'home-assistant', every: 3 * SECOND, exclusive: true, run };
}

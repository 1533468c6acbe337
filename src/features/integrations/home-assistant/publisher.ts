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
import { teslaMateMessages } from '../teslamate/topics.js';
import { Connection } from './connection.js';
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
  private readonly sent = new Map<number, Map<string, string>>();
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly needs: PublisherNeeds,
    private readonly topics: Topics,
    private readonly connection: Connection,
  ) {
    this.statuses = new Statuses(needs);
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
    const { connection, needs, topics } = this;
    connection.check();
    const cars = needs.db.em().qb(VehicleEntity).select(['id', 'state', 'synced_at', 'healthy', 'owner_id']);
    const revisions = new Map((await cars.execute()).map((row) => [row.id, JSON.stringify(row)]));
    for (const [id, revision] of revisions) {
      if (this.revisions.get(id) === revision) continue;
      this.revisions.set(id, revision);
      this.statuses.forget(id);
      this.changed.add(id);
    }
    for (const id of connection.marked) if (!revisions.has(id)) await this.clear(id);

    const due = [...this.changed].slice(0, CARS_PER_PASS);
    for (const id of due) this.changed.delete(id);
    for (const vehicle of due.length > 0 ? await needs.fleet.find({ id: due }) : [])
      await this.publish(vehicle);
    // Also answers the late will or goodbye of another replica.
    if (connection.status !== 'online') {
      connection.status = 'online';
      await connection.publish([[topics.status, 'online']]);
    }
  }

  stop(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private async publish(vehicle: Vehicle): Promise<void> {
    const values = await this.statuses.of(vehicle);
    const messages = new Map([
      ...this.topics.of({ vehicle, values }),
      ...teslaMateMessages(this.needs.config, vehicle.id, values),
    ]);
    const before = this.sent.get(vehicle.id);
    this.connection.marked.add(vehicle.id);
    await this.connection.publish([...messages].filter(([topic, payload]) => before?.get(topic) !== payload));
    this.sent.set(vehicle.id, messages);
  }

  private async clear(id: number): Promise<void> {
    await this.connection.publish(teslaMateMessages(this.needs.config, id));
    await this.connection.publish(this.topics.all(id).map((topic) => [topic, '']));
    for (const known of [this.connection.marked, this.sent, this.revisions]) known.delete(id);
    this.statuses.forget(id);
  }
}

/** Publishes from one replica. The others, and one that lost its broker, try again every few seconds. */
export function homeAssistantJob(needs: PublisherNeeds & Needs<'clock' | 'mqtt'>): RecurringJob {
  async function run(stopping: AbortSignal): Promise<void> {
    const topics = new Topics(needs.config);
    const connection = await Connection.open(needs, topics);
    const publisher = new Publisher(needs, topics, connection);
    stopping.addEventListener('abort', () => connection.hurry());
    try {
      await connection.subscribe();
      while (!stopping.aborted) {
        await publisher.pass();
        await needs.clock.sleep(SECOND, stopping);
      }
    } finally {
      publisher.stop();
      await connection.close();
    }
  }
  return { name: 'home-assistant', every: 3 * SECOND, exclusive: true, run };
}

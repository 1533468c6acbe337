import { geofenceAt } from '../../../domain/geofence.js';
import { resync } from '../../../platform/bus/index.js';
import type { Services } from '../../../platform/services.js';
import { geofenceChanged } from '../../places/index.js';
import type { Vehicle } from '../../vehicles/index.js';
import type { Connection } from './connection.js';
import type { Topics } from './topics.js';

/** Bounds the share of the process that a large fleet takes. The other cars wait their turn. */
const CARS_PER_PASS = 200;

interface Row {
  id: number;
  since: string | null;
  /** Changes when anything but a signal changes what the car publishes. */
  revision: string;
}

const ROWS = `select id, since, concat_ws('|', state, synced_at, healthy, owner_id, since) as revision
  from vehicles v, lateral (
    select to_char(max(started_at) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as since
    from states where vehicle_id = v.id) latest`;

/** Brings the broker in line with the cars, for the life of one connection. */
export class Publisher {
  private readonly changed = new Set<number>();
  private readonly revisions = new Map<number, string>();
  private readonly sent = new Map<number, Map<string, string>>();
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly services: Services,
    private readonly topics: Topics,
    private readonly connection: Connection,
  ) {
    this.subscriptions = [
      // This is all that ingest pays.
      services.live.onChange((changes) => {
        for (const { vehicleId } of changes) this.changed.add(vehicleId);
      }),
      services.bus.subscribe(geofenceChanged, () => this.revisions.clear()),
      services.bus.subscribe(resync, () => this.revisions.clear()),
    ];
  }

  async pass(): Promise<void> {
    const { connection, services, topics } = this;
    connection.check();
    const rows = new Map((await services.db.query<Row>(ROWS)).map((row) => [row.id, row]));
    for (const { id, revision } of rows.values()) {
      if (this.revisions.get(id) !== revision) this.changed.add(id);
      this.revisions.set(id, revision);
    }
    for (const id of connection.marked) if (!rows.has(id)) await this.clear(id);

    const due = [...this.changed].slice(0, CARS_PER_PASS);
    for (const id of due) this.changed.delete(id);
    for (const vehicle of due.length > 0 ? await services.fleet.find({ id: due }) : []) {
      await this.publish(vehicle, rows.get(vehicle.id)?.since ?? null);
    }
    // Also answers the late will or goodbye of another replica.
    if (connection.status !== 'online') {
      connection.status = 'online';
      await connection.publish([[topics.status, 'online']]);
    }
  }

  stop(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private async publish(vehicle: Vehicle, since: string | null): Promise<void> {
    const { geofences, live } = this.services;
    const geofence = geofenceAt(await geofences.forVehicle(vehicle.id), vehicle)?.name ?? null;
    const values = live.peek(vehicle.id);
    const messages = this.topics.of({
      vehicle,
      since,
      geofence,
      signal: (field) => values.get(field)?.value,
    });
    const before = this.sent.get(vehicle.id);
    this.connection.marked.add(vehicle.id);
    await this.connection.publish([...messages].filter(([topic, payload]) => before?.get(topic) !== payload));
    this.sent.set(vehicle.id, messages);
  }

  private async clear(id: number): Promise<void> {
    await this.connection.publish(this.topics.all(id).map((topic) => [topic, '']));
    for (const known of [this.connection.marked, this.sent, this.revisions]) known.delete(id);
  }
}

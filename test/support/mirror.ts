import { succeeds } from '../api/access/household.js';
import type { restClient } from './app.js';

type Client = Pick<ReturnType<typeof restClient>, 'get'>;
// biome-ignore lint/suspicious/noExplicitAny: a test reads whatever the API answered
type Row = Record<string, any>;

/** Of a vehicle, what is no live value. */
function lasting(type: string, record: Row): Row {
  if (type !== 'vehicle') return record;
  const { id, vin, vehicle_id, healthy, created_at, level, labels } = record;
  return { id, vin, vehicle_id, healthy, created_at, level, labels };
}

/** A copy that is kept through the change feed. */
export class Mirror {
  readonly records: Record<string, Row> = {};
  cursor = '';

  /** With `taken`, the connection drops after so many changes. Gives those that arrived. */
  async step(api: Client, limit = 1000, taken = Infinity): Promise<Row[]> {
    const page = await succeeds(api.get(`/changes?limit=${limit}&after=${this.cursor}`));
    const arrived: Row[] = page.changes.slice(0, taken);
    for (const { cursor, type, id, record } of arrived) {
      if (record) this.records[`${type} ${id}`] = lasting(type, record);
      else delete this.records[`${type} ${id}`];
      this.cursor = cursor;
    }
    if (taken === Infinity) this.cursor = page.next;
    return arrived;
  }

  async catchUp(api: Client, limit = 1000): Promise<Row[]> {
    const changes = await this.step(api, limit);
    return changes.length < limit ? changes : [...changes, ...(await this.catchUp(api, limit))];
  }
}

/** What the records' own routes serve, in the form of a mirror's. */
export async function servedRecords(api: Client): Promise<Record<string, Row>> {
  const list = (path: string): Promise<Row[]> => succeeds(api.get(path));
  const vehicle = await list('/vehicles');
  const lists = {
    vehicle,
    drive: await list('/drives?limit=1000'),
    charge: await list('/charging?limit=1000'),
    gap: (await Promise.all(vehicle.map(({ id }) => list(`/vehicles/${id}/gaps?limit=1000`)))).flat(),
    trip: await list('/trips?kind=saved&limit=1000'),
    alert: await list('/alerts?limit=1000'),
    geofence: await list('/geofences'),
  };
  return Object.fromEntries(
    Object.entries(lists).flatMap(([type, rows]) =>
      rows.map((row) => [`${type} ${row.id}`, lasting(type, row)]),
    ),
  );
}

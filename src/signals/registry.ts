import type { Bus } from '../platform/bus/index.js';
import { resync } from '../platform/bus/index.js';
import type { Database, Sql } from '../platform/database/index.js';
import type { SignalLog } from './log/log.js';
import { vehicleCreated, vehicleDeleted } from './topics.js';

interface Entry {
  id: number;
  vin: string;
}

// Creating and deleting take turns, so that a signal in flight cannot bring a deleted vehicle back.
const REGISTRY_LOCK = 0x76696e73;

/** Which VINs are vehicles. Known ones are answered from memory. */
export class VehicleRegistry {
  private readonly idByVin = new Map<string, number>();
  private readonly vinById = new Map<number, string>();

  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly log: SignalLog,
  ) {
    bus.subscribe(vehicleDeleted, ({ id }) => this.forget(id));
    bus.subscribe(resync, () => {
      this.idByVin.clear();
      this.vinById.clear();
    });
  }

  /** Makes a vehicle of each new VIN. A deleted one stays deleted, and is absent from the answer. */
  async resolve(vins: Iterable<string>): Promise<Map<string, number>> {
    const ids = new Map<string, number>();
    const unknown: string[] = [];
    for (const vin of vins) {
      const id = this.idByVin.get(vin);
      if (id === undefined) unknown.push(vin);
      else ids.set(vin, id);
    }
    if (unknown.length > 0) for (const { id, vin } of await this.create(unknown)) ids.set(vin, id);
    return ids;
  }

  /** Lets deleted VINs become vehicles again. Only a user's own sync or import may ask for that. */
  async revive(vins: readonly string[]): Promise<void> {
    await this.db.query('delete from deleted_vehicles where vin = any($1)', [vins]);
  }

  async vinOf(id: number): Promise<string | undefined> {
    if (!this.vinById.has(id))
      this.remember(await this.db.query('select id, vin from vehicles where id = $1', [id]));
    return this.vinById.get(id);
  }

  async idOf(vin: string): Promise<number | undefined> {
    if (!this.idByVin.has(vin)) {
      this.remember(await this.db.query('select id, vin from vehicles where vin = $1', [vin]));
    }
    return this.idByVin.get(vin);
  }

  /** Removes the vehicle and all its data. Tables with a `vehicle_id` cascade. */
  async delete(id: number): Promise<void> {
    const vin = await this.exclusively(async (tx) => {
      const [gone] = await tx.query<Entry>('delete from vehicles where id = $1 returning vin', [id]);
      if (!gone) return null;
      await tx.query('insert into deleted_vehicles (vin) values ($1) on conflict do nothing', [gone.vin]);
      await tx.query('delete from dead_letters where vin = $1', [gone.vin]);
      await this.log.erase(tx, id);
      return gone.vin;
    });
    if (vin) this.bus.publish(vehicleDeleted, { id, vin });
  }

  forget(id: number): void {
    const vin = this.vinById.get(id);
    this.vinById.delete(id);
    if (vin && this.idByVin.get(vin) === id) this.idByVin.delete(vin);
  }

  private async create(vins: string[]): Promise<Entry[]> {
    const { created, entries } = await this.exclusively(async (tx) => ({
      created: await tx.query<Entry>(
        `insert into vehicles (vin) select wanted from unnest($1::text[]) with ordinality as list (wanted, position)
         where not exists (select from vehicles where vin = wanted)
           and not exists (select from deleted_vehicles where vin = wanted)
         order by position returning id`,
        [vins],
      ),
      entries: await tx.query<Entry>('select id, vin from vehicles where vin = any($1)', [vins]),
    }));
    this.remember(entries);
    if (created.length > 0) this.bus.publish(vehicleCreated, { ids: created.map(({ id }) => id) });
    return entries;
  }

  private exclusively<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return this.db.transaction(async (tx) => {
      await tx.query('select pg_advisory_xact_lock($1)', [REGISTRY_LOCK]);
      return work(tx);
    });
  }

  private remember(entries: Entry[]): void {
    for (const { id, vin } of entries) {
      this.idByVin.set(vin, id);
      this.vinById.set(id, vin);
    }
  }
}

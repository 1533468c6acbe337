import { type Bus, resync } from '../platform/bus/index.js';
import { holdLock, type Sql } from '../platform/database/index.js';
import { DeadLetterEntity, DeletedVehicleEntity, VehicleEntity } from './entities.js';
import type { SignalLog } from './log/signal-log.js';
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
    private readonly db: Sql,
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
    await this.db.em().nativeDelete(DeletedVehicleEntity, { vin: [...vins] });
  }

  /** Makes a vehicle in the caller's transaction, even of a deleted VIN. Null when it is one already. */
  async add(tx: Sql, vin: string, owner_id: number | null): Promise<{ id: number; revived: boolean } | null> {
    await holdLock(tx, REGISTRY_LOCK);
    if (await tx.em().count(VehicleEntity, { vin })) return null;
    const revived = (await tx.em().nativeDelete(DeletedVehicleEntity, { vin })) > 0;
    const { id } = await tx.insert(VehicleEntity, { vin, owner_id });
    tx.afterCommit(() => this.bus.publish(vehicleCreated, { ids: [id] }));
    return { id, revived };
  }

  async vinOf(id: number): Promise<string | undefined> {
    if (!this.vinById.has(id)) await this.load({ id });
    return this.vinById.get(id);
  }

  async idOf(vin: string): Promise<number | undefined> {
    if (!this.idByVin.has(vin)) await this.load({ vin });
    return this.idByVin.get(vin);
  }

  /** Removes the vehicle and all its data. Tables with a `vehicle_id` cascade. */
  delete(id: number, first?: (tx: Sql) => Promise<void>): Promise<void> {
    return this.exclusively(async (tx) => {
      const em = tx.em();
      const vin = (await em.findOne(VehicleEntity, id))?.vin;
      if (!vin) return;
      await first?.(tx);
      await em.nativeDelete(VehicleEntity, id);
      await em.upsert(DeletedVehicleEntity, { vin }, { onConflictAction: 'ignore' });
      await em.nativeDelete(DeadLetterEntity, { vin });
      await this.log.erase(tx, id);
      tx.afterCommit(() => this.bus.publish(vehicleDeleted, { id, vin }));
    });
  }

  forget(id: number): void {
    const vin = this.vinById.get(id);
    this.vinById.delete(id);
    if (vin && this.idByVin.get(vin) === id) this.idByVin.delete(vin);
  }

  private async create(vins: string[]): Promise<Entry[]> {
    const entries = await this.exclusively(async (tx) => {
      const em = tx.em();
      const known = await em.find(VehicleEntity, { vin: vins }, { fields: ['vin'] });
      const deleted = await em.find(DeletedVehicleEntity, { vin: vins });
      const taken = new Set([...known, ...deleted].map(({ vin }) => vin));
      const made = vins.filter((vin) => !taken.has(vin)).map((vin) => em.create(VehicleEntity, { vin }));
      await em.flush();
      if (made.length > 0)
        tx.afterCommit(() => this.bus.publish(vehicleCreated, { ids: made.map(({ id }) => id) }));
      return [...known, ...made];
    });
    this.remember(entries);
    return entries;
  }

  private async load(where: { id: number } | { vin: string }): Promise<void> {
    this.remember(await this.db.em().find(VehicleEntity, where, { fields: ['vin'] }));
  }

  private exclusively<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return this.db.transaction(async (tx) => {
      await holdLock(tx, REGISTRY_LOCK);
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

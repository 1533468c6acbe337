import { MINUTE, type Micros } from '../../../domain/time.js';
import { restored, resync } from '../../../platform/bus/index.js';
import { signalsErased, VehicleEntity, type VehicleRow, vehicleDeleted } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { type Concerns, concernsOf } from './attention.js';
import { describe } from './fleet.js';
import type { Vehicle } from './schema.js';
import { nameKey, type Searchable, searchable } from './search.js';

export interface Listed {
  car: Vehicle;
  concerns: Concerns;
  name: string;
  text: Searchable;
}

/** A row is stamped before its transaction commits, and perhaps by another server's clock. */
const OVERLAP_MS = 5_000;
/** Whatever a longer transaction hid is seen by then. */
const READ_ALL_EVERY: Micros = 5 * MINUTE;

/**
 * Every vehicle, in memory. Names, batteries and positions are in no column, so the database cannot search
 * or sort by them. A call reads only the rows that changed, and describes only the vehicles that did.
 */
export class Roster {
  private rows = new Map<number, VehicleRow>();
  private readonly listed = new Map<number, Listed>();
  private readonly outdated = new Set<number>();
  private read: { since: string; allAt: Micros } | null = null;
  private resets = 0;
  private reading: Promise<unknown> = Promise.resolve();

  constructor(private readonly needs: Needs<'bus' | 'clock' | 'db' | 'live'>) {
    const reset = (): void => {
      this.read = null;
      this.resets++;
    };
    needs.bus.subscribe(restored, reset);
    needs.bus.subscribe(resync, reset);
    needs.bus.subscribe(signalsErased, reset);
    needs.bus.subscribe(vehicleDeleted, reset);
    needs.live.onChange((changes) => {
      for (const { vehicleId } of changes) this.outdated.add(vehicleId);
    });
  }

  /** In no order. Null is every vehicle. */
  async of(ids: readonly number[] | null): Promise<Listed[]> {
    const turn = this.reading.then(() => this.catchUp());
    this.reading = turn.catch(() => {});
    await turn;
    const wanted = ids ?? [...this.rows.keys()];
    await this.needs.live.restore(wanted.filter((id) => this.rows.has(id)));
    return wanted.flatMap((id) => this.entry(id) ?? []);
  }

  private async catchUp(): Promise<void> {
    const { db, clock } = this.needs;
    const { read, resets } = this;
    const since = new Date(Date.now() - OVERLAP_MS).toISOString();
    if (read && clock.now() - read.allAt < READ_ALL_EVERY) {
      for (const row of await db.em().find(VehicleEntity, { updated_at: { $gte: read.since } })) {
        this.rows.set(row.id, row);
        this.outdated.add(row.id);
      }
      read.since = since;
      if ((await db.em().count(VehicleEntity)) === this.rows.size) return;
    }
    this.rows = new Map((await db.em().find(VehicleEntity, {})).map((row) => [row.id, row]));
    this.listed.clear();
    if (resets === this.resets) this.read = { since, allAt: clock.now() };
  }

  private entry(id: number): Listed | undefined {
    const held = this.listed.get(id);
    const row = this.rows.get(id);
    if (!row || (!this.outdated.delete(id) && held)) return held;
    const live = this.needs.live.peek(id);
    const car = describe(row, live);
    const isNamedAlike =
      held?.car.display_name === car.display_name &&
      held.car.labels === car.labels &&
      held.car.model === car.model;
    const { name, text } = isNamedAlike ? held : { name: nameKey(car), text: searchable(car) };
    const entry = { car, name, text, concerns: concernsOf(car, live) };
    this.listed.set(id, entry);
    return entry;
  }
}

import type { Signal } from '../../../domain/signals/types.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { accessChanged, isOpenMode } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import type { Car, RefusedRow } from './schema.js';
import { type ImportRow, saveImport } from './store.js';

const NOT_YOURS =
  'This car is not yours. Sync it from your Tesla account first, or ask an admin to import it.';

/** Decides which cars an import may write to. Without a caller it acts for the install, and may write to all. */
export class Cars {
  private readonly verdicts = new Map<string, Car | null>();

  constructor(
    private readonly needs: Needs<'db' | 'bus' | 'config' | 'registry'>,
    private readonly row: ImportRow,
    private readonly caller: Caller | null,
  ) {}

  /** Null when the car is somebody else's. A new VIN becomes the vehicle of the admin who imports it. */
  async admit(vin: string): Promise<Car | null> {
    if (!this.verdicts.has(vin)) this.verdicts.set(vin, await this.judge(vin));
    return this.verdicts.get(vin) ?? null;
  }

  admitted(): [vin: string, car: Car][] {
    return [...this.verdicts].flatMap(([vin, car]): [string, Car][] => (car ? [[vin, car]] : []));
  }

  /** Notes each car's period, and refuses what others' cars said: one row for each moment. */
  async sift(signals: Signal[]): Promise<{ kept: Signal[]; refusals: RefusedRow[] }> {
    const kept: Signal[] = [];
    const foreign = new Map<string, Set<Micros>>();
    for (const signal of signals) {
      const { vin, ts } = signal;
      const known = this.verdicts.get(vin);
      const car = known === undefined ? await this.admit(vin) : known;
      if (!car) {
        foreign.set(vin, (foreign.get(vin) ?? new Set<Micros>()).add(ts));
        continue;
      }
      if (car.from === null || ts < car.from) car.from = ts;
      if (car.to === null || ts > car.to) car.to = ts;
      kept.push(signal);
    }
    const refusals = [...foreign].flatMap(([vin, times]) =>
      [...times].map((ts) => ({ where: `${vin} at ${formatTimestamp(ts)}`, reason: NOT_YOURS })),
    );
    return { kept, refusals };
  }

  private async judge(vin: string): Promise<Car | null> {
    const { needs, row, caller } = this;
    const { db, bus, config, registry } = needs;
    const vehicle = await db.em().findOne(VehicleEntity, { vin });
    if (caller && !isOpenMode(config)) {
      // A file proves nothing. Whoever could claim a VIN with one would get what that car streams later.
      const ownerId = vehicle?.owner_id ?? null;
      if (ownerId === null ? caller.role !== 'admin' : ownerId !== caller.userId) return null;
    }
    const car: Car = { from: null, to: null, ...row.cars[vin], id: vehicle?.id ?? null };
    const creating = !vehicle && !row.dry_run;
    // Saved before the first signal is, so that an undo finds the car whenever the import stops.
    const recorded = await db.transaction(async (tx) => {
      if (creating) {
        const made = await registry.add(tx, vin, caller?.userId ?? null);
        if (!made) return false;
        Object.assign(car, made, { created: true });
      }
      await saveImport(tx, row, { cars: { ...row.cars, [vin]: car } });
      return true;
    });
    if (!recorded) return this.judge(vin);
    if (creating && caller) bus.publish(accessChanged);
    return car;
  }
}

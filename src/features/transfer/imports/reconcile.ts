import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { countHistory } from './counts.sql.js';
import type { Car, Reconciliation } from './schema.js';
import type { SourceVehicle } from './source.js';
import { printable } from './store.js';

/** The source's figures for one car beside ours, over the period that was read. */
export async function reconcile(
  db: Sql,
  { vin, car, source, dryRun }: { vin: string; car: Car; source: SourceVehicle | undefined; dryRun: boolean },
): Promise<Reconciliation> {
  const from = car.from === null ? null : formatTimestamp(car.from);
  const to = car.to === null ? null : formatTimestamp(car.to);
  return {
    vin,
    vehicle_id: car.id,
    name: source?.name ? printable(source.name, 200) : null,
    from,
    to,
    source: {
      drives: source?.drives ?? null,
      distance_m: source?.distance_m ?? null,
      charges: source?.charges ?? null,
      energy_added_wh: source?.energy_added_wh ?? null,
    },
    ours: dryRun ? null : await countHistory(db, car.id, from, to),
  };
}

import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Reconciliation } from './schema.js';
import type { SourceVehicle } from './source.js';
import { type Car, printable } from './store.js';

const IN_PERIOD = 'vehicle_id = $1 and started_at between $2 and $3';

const OUR_TOTALS = `select * from
  (select count(*) as drives, case when count(*) = 0 then 0 else sum(distance_m) end as distance_m
   from drives where ${IN_PERIOD}) driven,
  (select count(*) as charges, case when count(*) = 0 then 0 else sum(energy_added_wh) end as energy_added_wh
   from charges where ${IN_PERIOD} and not inferred) charged,
  (select count(*) as inferred_charges, coalesce(sum(energy_added_wh), 0) as inferred_energy_wh
   from charges where ${IN_PERIOD} and inferred and ended_at <= $3) inferred,
  (select count(*) as gaps, coalesce(sum(distance_m), 0) as gap_distance_m
   from gaps where ${IN_PERIOD} and ended_at <= $3) unseen`;

/** The source's figures for one car beside ours, over the period that was read. */
export async function reconcile(
  db: Sql,
  { vin, car, source, dryRun }: { vin: string; car: Car; source: SourceVehicle | undefined; dryRun: boolean },
): Promise<Reconciliation> {
  const from = car.from === null ? null : formatTimestamp(car.from);
  const to = car.to === null ? null : formatTimestamp(car.to);
  const [ours] = dryRun ? [] : await db.query<Reconciliation['ours']>(OUR_TOTALS, [car.id, from, to]);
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
    ours: ours ?? null,
  };
}

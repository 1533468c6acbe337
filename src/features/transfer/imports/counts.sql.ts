import type { Sql } from '../../../platform/database/index.js';
import type { ImportReport, Reconciliation } from './schema.js';

const IN_PERIOD = 'vehicle_id = $1 and started_at between $2 and $3';

export function countHistory(
  db: Sql,
  vehicleId: number | null,
  from: string | null,
  to: string | null,
): Promise<Reconciliation['ours']> {
  return db.queryOne(
    `select * from
       (select count(*) as drives, case when count(*) = 0 then 0 else sum(distance_m) end as distance_m
        from drives where ${IN_PERIOD}) driven,
       (select count(*) as charges, case when count(*) = 0 then 0 else sum(energy_added_wh) end as energy_added_wh
        from charges where ${IN_PERIOD} and not inferred) charged,
       (select count(*) as inferred_charges, coalesce(sum(energy_added_wh), 0) as inferred_energy_wh
        from charges where ${IN_PERIOD} and inferred and ended_at <= $3) inferred,
       (select count(*) as gaps, coalesce(sum(distance_m), 0) as gap_distance_m
        from gaps where ${IN_PERIOD} and ended_at <= $3) unseen`,
    [vehicleId, from, to],
  );
}

export function countCarried(
  db: Sql,
  importId: number,
): Promise<Pick<ImportReport, 'geofences' | 'costs' | 'addresses'>> {
  const added = (table: string, key: string): string =>
    `(select ${key} from ${table} where import_id = $1 except select ${key} from ${table} where import_id <> $1) added`;
  return db.queryOne(
    `select (select count(*) from ${added('import_geofences', 'geofence_id')}) as geofences,
       (select count(*) from ${added('import_costs', 'vehicle_id, started_at, ended_at')}) as costs,
       (select count(distinct (latitude, longitude))
        from ${added('import_addresses', 'vehicle_id, latitude, longitude')}) as addresses`,
    [importId],
  );
}

/** It changes whenever an import ends or is undone. */
export type Ended = { finished: string; undone: number };

export function countEnded(db: Sql): Promise<Ended> {
  return db.queryOne(
    `select concat(count(finished_at), max(finished_at)) as finished,
       count(*) filter (where status = 'undone') as undone from imports`,
  );
}

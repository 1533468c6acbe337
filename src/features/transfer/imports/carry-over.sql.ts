import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Heir } from '../../../signals/index.js';
import type { ImportedCost } from '../../costs/index.js';
import type { SourceAddress, SourceCost } from './source.js';

// What an import brought beside its signals is noted in tables of its own, so that an undo finds it.

/** Each of the vehicle's imported costs, with the charge that overlaps it most. The oldest import's counts. */
const MATCHED = `select cost.*, (
    select id from charges
    where vehicle_id = $1 and started_at <= cost.ended_at and coalesce(ended_at, 'infinity') >= cost.started_at
    order by least(ended_at, cost.ended_at) - greatest(started_at, cost.started_at) desc, started_at limit 1
  ) as charge_id from (
    select distinct on (started_at, ended_at) * from import_costs where vehicle_id = $1
    order by started_at, ended_at, import_id
  ) cost`;

/** Tells whether a geofence has been edited. It is stored, so it never changes. */
const DIGEST = `md5(concat_ws('|', name, latitude, longitude, radius, pricing))`;

export async function storeCosts(
  db: Sql,
  target: { importId: number; vehicleId: number; currency: string },
  costs: SourceCost[],
): Promise<void> {
  const rows = costs.map(({ startedAt, endedAt, amount, currency }) => ({
    started_at: formatTimestamp(startedAt),
    ended_at: formatTimestamp(endedAt),
    amount,
    currency: currency ?? target.currency,
  }));
  await db.query(
    `insert into import_costs select $1, started_at, ended_at, $2, sum(amount::numeric), min(currency)
     from json_populate_recordset(null::import_costs, $3) group by started_at, ended_at on conflict do nothing`,
    [target.vehicleId, target.importId, JSON.stringify(rows)],
  );
}

/** For each charge the sum of its imported costs, in the first one's currency. */
export function costsByCharge(db: Sql, vehicleId: number): Promise<ImportedCost[]> {
  return db.query(
    `select distinct on (charge_id) charge_id, currency, sum(amount::numeric)::float8 as amount
     from (${MATCHED}) matched where charge_id is not null
     group by charge_id, currency order by charge_id, min(started_at)`,
    [vehicleId],
  );
}

export async function countUnmatchedCosts(db: Sql, vehicleId: number, importId: number): Promise<number> {
  const text = `select from (${MATCHED}) matched where import_id = $2 and charge_id is null`;
  return (await db.query(text, [vehicleId, importId])).length;
}

export async function storeAddresses(
  db: Sql,
  importId: number,
  vehicleId: number,
  rows: SourceAddress[],
): Promise<void> {
  await db.query(
    `insert into import_addresses select $1, latitude, longitude, $2, label
     from json_populate_recordset(null::import_addresses, $3) on conflict do nothing`,
    [vehicleId, importId, JSON.stringify(rows)],
  );
}

export async function noteGeofence(tx: Sql, importId: number, id: number): Promise<void> {
  await tx.query(`insert into import_geofences select id, $2, ${DIGEST} from geofences where id = $1`, [
    id,
    importId,
  ]);
}

/** Notes that this import holds a geofence too, if another import made it. */
export async function shareGeofence(db: Sql, importId: number, id: number): Promise<void> {
  await db.query(
    `insert into import_geofences select geofence_id, $2, digest from import_geofences where geofence_id = $1
     on conflict do nothing`,
    [id, importId],
  );
}

/** Gives an heir the import's geofences, and the vehicle's addresses and its costs of the heir's period. */
export async function shareCarried(db: Sql, importId: number, vehicleId: number, heir: Heir): Promise<void> {
  await db.query(
    `with costs as (
       insert into import_costs select vehicle_id, started_at, ended_at, $3, amount, currency from import_costs
       where import_id = $1 and vehicle_id = $2
         and extract(epoch from ended_at) * 1e6 >= $4::bigint and extract(epoch from started_at) * 1e6 <= $5::bigint
       on conflict do nothing
     ), addresses as (
       insert into import_addresses select vehicle_id, latitude, longitude, $3, label from import_addresses
       where import_id = $1 and vehicle_id = $2 on conflict do nothing
     )
     insert into import_geofences select geofence_id, $3, digest from import_geofences where import_id = $1
     on conflict do nothing`,
    [importId, vehicleId, heir.importId, heir.from, heir.to],
  );
}

/** Those that no other import holds. */
export function lockUneditedGeofences(
  tx: Sql,
  importId: number,
): Promise<{ id: number; owner_id: number }[]> {
  return tx.query(
    `select id, owner_id from geofences, import_geofences
     where import_id = $1 and geofence_id = id and digest = ${DIGEST}
       and not exists (select from import_geofences other where other.geofence_id = id and other.import_id <> $1)
     for update of geofences`,
    [importId],
  );
}

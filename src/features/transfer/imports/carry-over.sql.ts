import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { ImportedCost } from '../../costs/index.js';
import type { SourceAddress, SourceCost } from './source.js';

// What an import brought beside its signals is noted in tables of its own, so that an undo finds it.

/** Each of the vehicle's imported costs, with the charge that overlaps it most. */
const MATCHED = `select cost.*, (
    select id from charges
    where vehicle_id = $1 and started_at <= cost.ended_at and coalesce(ended_at, 'infinity') >= cost.started_at
    order by least(ended_at, cost.ended_at) - greatest(started_at, cost.started_at) desc, started_at limit 1
  ) as charge_id from import_costs cost where vehicle_id = $1`;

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

export function lockUneditedGeofences(
  tx: Sql,
  importId: number,
): Promise<{ id: number; owner_id: number }[]> {
  return tx.query(
    `select id, owner_id from geofences, import_geofences
     where import_id = $1 and geofence_id = id and digest = ${DIGEST} for update of geofences`,
    [importId],
  );
}

import { formatTimestamp } from '../../../domain/time.js';
import type { ImportedCost } from '../../costs/index.js';
import type { ImportNeeds } from '../needs.js';
import type { SourceCost } from './source.js';

/** Each of the vehicle's imported costs, with the charge that overlaps it most. */
const MATCHED = `select cost.*, (
    select id from charges
    where vehicle_id = $1 and started_at <= cost.ended_at and coalesce(ended_at, 'infinity') >= cost.started_at
    order by least(ended_at, cost.ended_at) - greatest(started_at, cost.started_at) desc, started_at limit 1
  ) as charge_id from import_costs cost where vehicle_id = $1`;

export async function storeCosts(
  { db }: ImportNeeds,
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

/** Gives each charge the sum of its imported costs, in the first one's currency, unless the user has typed one. */
export async function applyCosts(needs: ImportNeeds, vehicleId: number): Promise<void> {
  const sums = await needs.db.query<ImportedCost>(
    `select distinct on (charge_id) charge_id, currency, sum(amount::numeric)::float8 as amount
     from (${MATCHED}) matched where charge_id is not null
     group by charge_id, currency order by charge_id, min(started_at)`,
    [vehicleId],
  );
  await needs.setImportedCosts(vehicleId, sums);
}

export async function countUnmatchedCosts(
  { db }: ImportNeeds,
  vehicleId: number,
  importId: number,
): Promise<number> {
  const unmatched = await db.query(
    `select from (${MATCHED}) matched where import_id = $2 and charge_id is null`,
    [vehicleId, importId],
  );
  return unmatched.length;
}

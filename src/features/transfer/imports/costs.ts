import { formatTimestamp } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { reprice } from '../../costs/index.js';
import type { SourceCost } from './source.js';

/** Each of the vehicle's imported costs, with the charge that overlaps it most. */
const MATCHED = `select cost.*, (
    select id from charges
    where vehicle_id = $1 and started_at <= cost.ended_at and coalesce(ended_at, 'infinity') >= cost.started_at
    order by least(ended_at, cost.ended_at) - greatest(started_at, cost.started_at) desc, started_at limit 1
  ) as charge_id from import_costs cost where vehicle_id = $1`;

export async function storeCosts(
  { db }: Services,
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
export async function applyCosts(services: Services, vehicleId: number): Promise<void> {
  const changed = await services.db.query<{ id: number; manual_cost: number | null }>(
    `with sums as (
       select distinct on (charge_id) charge_id, currency, sum(amount::numeric)::float8 as amount
       from (${MATCHED}) matched group by charge_id, currency order by charge_id, min(started_at)
     ), wanted as (
       select id, sums.amount, sums.currency from charges left join sums on charge_id = id where vehicle_id = $1
     )
     update charges set manual_cost = wanted.amount, imported_cost = wanted.amount, manual_currency = wanted.currency,
       cost = null, currency = null, cost_source = null
     from wanted where vehicle_id = $1 and charges.id = wanted.id
       and manual_cost is not distinct from imported_cost and imported_cost is distinct from wanted.amount
     returning charges.id, manual_cost`,
    [vehicleId],
  );
  const cleared = changed.filter((charge) => charge.manual_cost === null).map(({ id }) => id);
  if (cleared.length > 0) await reprice(services, vehicleId, cleared);
}

export async function countUnmatchedCosts(
  { db }: Services,
  vehicleId: number,
  importId: number,
): Promise<number> {
  const unmatched = await db.query(
    `select from (${MATCHED}) matched where import_id = $2 and charge_id is null`,
    [vehicleId, importId],
  );
  return unmatched.length;
}

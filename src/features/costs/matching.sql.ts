import { LITRES, type PricedDrives } from '../../domain/fuel.js';
import type { Sql } from '../../platform/database/index.js';
import { type Period, periodBounds } from '../../platform/procedure/index.js';
import type { UserSettings } from '../accounts/index.js';
import type { Billed } from '../history/index.js';

// Finds, by time, what each record cost: a charge's bills, and the prices that held at a drive.

/** Gives each bill to the one charge that it overlaps most. A charge that has lost its bills comes with nulls. */
export function billedCosts(db: Sql, vehicleId: number): Promise<(Billed & { id: number })[]> {
  return db.query(
    `with sums as (
       select best.id, round(sum(b.amount)::numeric, 2)::float8 as billed_cost, min(b.currency) as billed_currency,
         (array_agg(b.site_name order by b.started_at) filter (where b.site_name is not null))[1] as billed_site_name,
         case when count(b.energy_wh) = count(*) then sum(b.energy_wh) end as billed_energy_wh,
         case when count(b.fees) = count(*)
           then jsonb_path_query_array(jsonb_agg(b.fees order by b.started_at, b.session), '$[*][*]') end as billed_fees
       from billed_charges b, lateral (
         select id from (
           select id, started_at, ended_at from charges
           where vehicle_id = $1 and started_at < b.ended_at order by started_at desc limit 20
         ) near where ended_at > b.started_at
         order by least(ended_at, b.ended_at) - greatest(started_at, b.started_at) desc, id limit 1
       ) best
       where b.vehicle_id = $1 group by best.id having count(distinct b.currency) = 1
     )
     select * from sums union all
     select id, null, null, null, null, null from charges
     where vehicle_id = $1 and billed_cost is not null and id not in (select id from sums)`,
    [vehicleId],
  );
}

const PRICED_DRIVES = `
  select currency, electricity_currency, count(*)::int as drives, coalesce(sum(distance_m), 0) as distance_m,
    sum(petrol_cost) as petrol_cost, sum(electricity_cost) as electricity_cost
  from (
    select d.distance_m, petrol.currency, coalesce(charge.currency, $6) as electricity_currency,
      d.distance_m / 100000 * setup.litres * petrol.price / ($7::text::jsonb ->> petrol.unit)::float8 as petrol_cost,
      d.energy_used_wh * coalesce(charge.per_wh, $5::float8 / 1000) as electricity_cost
    from vehicles v
    cross join lateral (
      select * from drives where vehicle_id = v.id and started_at >= $2 and started_at < $3
        and ended_at is not null offset 0) d
    left join lateral (
      select price, unit, currency from gas_prices where source = setup.source and recorded_at <= d.started_at
      order by recorded_at desc limit 1) petrol on true
    left join lateral (
      select cost / energy_added_wh as per_wh, currency from charges
      where vehicle_id = v.id and started_at <= d.started_at and started_at > d.started_at - interval '30 days'
        and cost is not null and currency is not null and energy_added_wh > 0
      order by started_at desc limit 1) charge on true
    where $1::int[] is null or v.id = any($1)) priced
  group by currency, electricity_currency, petrol_cost is null, electricity_cost is null`;

/** Null is every vehicle. Without `litres_per_100km`, the install's figure holds. */
export function pricedDrives(
  db: Sql,
  vehicleIds: number[] | null,
  question: Period & { litres_per_100km?: number },
  { electricity_price, currency }: UserSettings,
): Promise<{ litres: number; groups: PricedDrives[] }> {
  const { from, to } = periodBounds(question);
  return db.queryOne(
    `select litres, (select coalesce(json_agg(found order by currency), '[]') from (${PRICED_DRIVES}) found) as groups
     from (select source, coalesce($4::float8, litres_per_100km) as litres from gas_price_config) setup`,
    [vehicleIds, from, to, question.litres_per_100km, electricity_price, currency, JSON.stringify(LITRES)],
  );
}

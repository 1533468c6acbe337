import { LITRES, type PricedDrives, savingsOf } from '../../../domain/fuel.js';
import {
  type CallContext,
  type Period,
  periodBounds,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { setupOf } from './prices.js';
import type { Savings } from './schema.js';

interface Question extends Period {
  vehicle_id?: number | undefined;
  litres_per_100km?: number | undefined;
}

const PRICED_DRIVES = `
  select currency, electricity_currency, count(*)::int as drives, coalesce(sum(distance_m), 0) as distance_m,
    sum(petrol_cost) as petrol_cost, sum(electricity_cost) as electricity_cost
  from (
    select d.distance_m, petrol.currency, coalesce(charge.currency, $7) as electricity_currency,
      d.distance_m / 100000 * $5::float8 * petrol.price / ($8::text::jsonb ->> petrol.unit)::float8 as petrol_cost,
      d.energy_used_wh * coalesce(charge.per_wh, $6::float8 / 1000) as electricity_cost
    from vehicles v
    cross join lateral (
      select * from drives where vehicle_id = v.id and started_at >= $2 and started_at < $3
        and ended_at is not null offset 0) d
    left join lateral (
      select price, unit, currency from gas_prices where source = $4 and recorded_at <= d.started_at
      order by recorded_at desc limit 1) petrol on true
    left join lateral (
      select cost / energy_added_wh as per_wh, currency from charges
      where vehicle_id = v.id and started_at <= d.started_at and started_at > d.started_at - interval '30 days'
        and cost is not null and currency is not null and energy_added_wh > 0
      order by started_at desc limit 1) charge on true
    where $1::int[] is null or v.id = any($1)) priced
  group by currency, electricity_currency, petrol_cost is null, electricity_cost is null
  order by currency`;

export async function savingsAgainstPetrol(
  { services, caller }: CallContext,
  question: Question,
): Promise<Savings> {
  const setup = await setupOf(services);
  const { electricity_price, currency } = await services.settings.of(caller.userId);
  const litres = question.litres_per_100km ?? setup.litres_per_100km;
  const { from, to } = periodBounds(question);
  const vehicleIds = visibleVehicleIds(caller, question.vehicle_id);
  const groups = await services.db.query<PricedDrives>(PRICED_DRIVES, [
    vehicleIds,
    from,
    to,
    setup.source,
    litres,
    electricity_price,
    currency,
    JSON.stringify(LITRES),
  ]);
  const savings = savingsOf(groups);
  const count = (rows: { drives: number }[]): number => rows.reduce((sum, row) => sum + row.drives, 0);
  const only = savings.length === 1 ? savings[0] : undefined;
  return {
    litres_per_100km: litres,
    drives: count(groups),
    uncompared_drives: count(groups) - count(savings),
    saved: only?.saved ?? null,
    currency: only?.currency ?? null,
    savings,
  };
}

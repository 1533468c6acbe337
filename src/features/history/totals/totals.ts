import { z } from 'zod';
import type { Sql } from '../../../platform/database/index.js';
import { Measure, type Period, periodBounds } from '../../../platform/procedure/index.js';
import { Costs, totalCost } from './costs.js';

export const Totals = z.object({
  drive_count: z.int32(),
  distance_m: Measure,
  unseen_distance_m: z.number().describe('Odometer distance that no drive covers'),
  driving_s: z.number(),
  energy_used_wh: Measure,
  efficiency_wh_per_km: Measure.describe('Over the drives whose energy and distance are both known'),
  charge_count: z.int32(),
  energy_added_wh: Measure,
  unpriced_charge_count: z.int32().describe('Charges that `costs` leaves out'),
  costs: Costs,
  cost: Measure.describe('Null unless exactly one currency is involved'),
});
export type Totals = z.infer<typeof Totals>;

export interface Window extends Period {
  vehicleIds: number[];
}

/** No records add up to 0; records that all lack the figure add up to null. */
const sum = (column: string): string => `case when count(*) = 0 then 0 else sum(${column}) end`;
const IN_WINDOW = 'vehicle_id = any(w."vehicleIds") and started_at >= w."from" and started_at < w."to"';

/** Adds its totals to each window, in one statement. A record counts in the window where it started. */
export async function withTotals<W extends Window>(db: Sql, windows: W[]): Promise<(W & Totals)[]> {
  const wanted = windows.map((window, position) => ({
    position,
    vehicleIds: window.vehicleIds,
    ...periodBounds(window),
  }));
  const rows = await db.query<Omit<Totals, 'cost'>>(
    `select driven.*, unseen.*, charged.*, paid.*
     from json_to_recordset($1) as w (position int, "vehicleIds" int[], "from" timestamptz, "to" timestamptz),
     lateral (
       select count(*) as drive_count, ${sum('distance_m')} as distance_m, ${sum('duration_s')} as driving_s,
         ${sum('energy_used_wh')} as energy_used_wh,
         1000 * sum(energy_used_wh) filter (where distance_m is not null)
           / nullif(sum(distance_m) filter (where energy_used_wh is not null), 0) as efficiency_wh_per_km
       from drives where ${IN_WINDOW}) driven,
     lateral (select ${sum('distance_m')} as unseen_distance_m from gaps where ${IN_WINDOW}) unseen,
     lateral (
       select count(*) as charge_count, ${sum('energy_added_wh')} as energy_added_wh,
         count(*) filter (where cost is null or currency is null) as unpriced_charge_count
       from charges where ${IN_WINDOW}) charged,
     lateral (
       select coalesce(json_agg(each_currency order by currency), '[]') as costs from (
         select currency, sum(cost::numeric) as amount from charges
         where ${IN_WINDOW} and cost is not null and currency is not null group by currency) each_currency) paid
     order by w.position`,
    [JSON.stringify(wanted)],
  );
  return rows.map((row, position) => ({ ...(windows[position] as W), ...row, cost: totalCost(row.costs) }));
}

export const kilometres = (metres: number | null): number | null => (metres === null ? null : metres / 1000);

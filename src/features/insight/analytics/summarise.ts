import { z } from 'zod';
import { Id, Measure, type Period } from '../../../platform/procedure/index.js';
import { listVehicleIds } from '../../../signals/index.js';
import { kilometres, Totals, withTotals } from '../../history/index.js';
import type { Needs } from '../needs.js';

export const FleetSummary = Totals.extend({
  total_vehicles: z.int32(),
  total_drives: z.int32(),
  total_distance_km: Measure,
  total_energy_wh: Measure.describe('Used by drives'),
  total_charging_sessions: z.int32(),
  total_charging_cost: Totals.shape.cost,
  vehicles: z.array(
    Totals.extend({ vehicle_id: Id }).meta({
      id: 'VehicleTotals',
      description: "One vehicle's driving and charging totals over a period",
    }),
  ),
}).meta({
  id: 'FleetAnalytics',
  description: 'Driving and charging totals over a period, for all vehicles and for each',
});
export type FleetSummary = z.infer<typeof FleetSummary>;

/** Totals of these vehicles (null is all), together and one by one. It checks no access. */
export async function summarise(
  { db }: Needs<'db'>,
  vehicleIds: number[] | null,
  { from, to }: Period = {},
): Promise<FleetSummary> {
  const ids = await listVehicleIds(db, vehicleIds);
  const windows = [ids, ...ids.map((id) => [id])].map((some) => ({ vehicleIds: some, from, to }));
  const [together, ...each] = await withTotals(db, windows);
  const fleet = Totals.parse(together);
  return FleetSummary.parse({
    ...fleet,
    total_vehicles: ids.length,
    total_drives: fleet.drive_count,
    total_distance_km: kilometres(fleet.distance_m),
    total_energy_wh: fleet.energy_used_wh,
    total_charging_sessions: fleet.charge_count,
    total_charging_cost: fleet.cost,
    vehicles: each.map((totals) => ({ ...totals, vehicle_id: totals.vehicleIds[0] })),
  });
}

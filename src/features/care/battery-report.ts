import { z } from 'zod';
import { sum } from '../../domain/battery/index.js';
import { localDate } from '../../domain/calendar.js';
import { toMicros } from '../../domain/time.js';
import { can, Measure, type Procedures, procedure } from '../../platform/procedure/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { vehicle } from '../accounts/index.js';
import { findRows } from '../history/index.js';
import { BatteryReport, batteryReport, CapacityMonth, capacityHistory } from '../insight/index.js';
import { type CarNeeds, carNow } from './car.js';
import { ByVehicle, onVehicle } from './schema.js';

const BuyerReport = z
  .object({
    vin: z.string(),
    made_on: z.iso.date(),
    odometer_m: Measure,
    first_charge_on: z.iso.date().nullable(),
    last_charge_on: z.iso.date().nullable(),
    charge_count: z.int32(),
    dc_percent: Measure.describe('Of the energy added by chargers of a known kind'),
    battery: BatteryReport,
    months: z.array(CapacityMonth).describe('Newest first'),
  })
  .meta({ id: 'BuyerReport', description: 'What is known of a battery, for a buyer. It holds no location' });

async function buyerReport(needs: CarNeeds, vehicle_id: number): Promise<z.infer<typeof BuyerReport>> {
  const { db } = needs;
  const { vin } = (await db.em().findOne(VehicleEntity, vehicle_id)) ?? vehicle.missing();
  const { settings, today, odometer } = await carNow(needs, vehicle_id);
  const zone = settings.timezone;
  const charges = await findRows(db, 'charge', { vehicle_id }, {});
  const dayOf = (index: number): string | null => {
    const charge = charges.at(index);
    return charge ? localDate(toMicros(charge.started_at), zone) : null;
  };
  const added = (type: string): number =>
    sum(charges, (charge) => (charge.charger_type === type ? (charge.energy_added_wh ?? 0) : 0));
  const known = added('ac') + added('dc');
  return {
    vin,
    made_on: today,
    odometer_m: odometer,
    first_charge_on: dayOf(0),
    last_charge_on: dayOf(-1),
    charge_count: charges.length,
    dc_percent: known > 0 ? (100 * added('dc')) / known : null,
    battery: await batteryReport(db, vehicle_id),
    months: await capacityHistory(db, vehicle_id, { from: undefined, to: undefined, zone }),
  };
}

export const buyerReportRouter = (needs: CarNeeds): Procedures => ({
  get: procedure({
    tag: 'Care',
    summary: 'Get a battery report for a buyer',
    route: 'GET /vehicles/{vehicle_id}/battery/report',
    access: can.read(vehicle),
    graphql: 'buyerReport',
    relations: onVehicle('buyer_report'),
  })
    .input(ByVehicle)
    .output(BuyerReport)
    .query(({ input }) => buyerReport(needs, input.vehicle_id)),
});

import { addDays, daysBetween, startOfDay } from '../../../domain/calendar.js';
import { forecastLease } from '../../../domain/care/lease.js';
import { defineError } from '../../../domain/errors.js';
import { defined } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { type CarNeeds, carNow, odometerAt } from '../car.js';
import { VehicleLeaseEntity } from '../entities.js';
import type { Lease, LeaseInput } from './schema.js';

const noLease = defineError('lease_not_found', 404, 'The vehicle has no lease.');

export async function leaseOf(needs: CarNeeds, vehicle_id: number): Promise<Lease | null> {
  const row = await needs.db.em().findOne(VehicleLeaseEntity, { vehicle_id });
  if (!row) return null;
  const { settings, today, odometer, heardAt } = await carNow(needs, vehicle_id);
  const from = startOfDay(row.starts_on, settings.timezone);
  const to = startOfDay(addDays(row.ends_on, 1), settings.timezone);
  const start = row.start_odometer_m ?? (await odometerAt(needs, vehicle_id, from));
  // The time since the car was last heard is not known to be time without driving.
  const reading = heardAt < to ? odometer : await odometerAt(needs, vehicle_id, to);
  const latest = reading === null ? null : { odometer: reading, at: Math.min(heardAt, to) };
  return {
    ...row,
    days_left: Math.max(0, daysBetween(today, row.ends_on) + 1),
    ...forecastLease({ ...row, from, to }, { start, latest }, needs.clock.now()),
  };
}

export async function setLease(needs: CarNeeds, vehicle_id: number, input: LeaseInput): Promise<Lease> {
  const { starts_on, ends_on, allowance_m, start_odometer_m = null, excess_price_per_km = null } = input;
  if (ends_on < starts_on) throw badField('ends_on', 'Expected a day after the start');
  const currency = input.currency ?? (await carNow(needs, vehicle_id)).settings.currency;
  const terms = { starts_on, ends_on, allowance_m, start_odometer_m, excess_price_per_km, currency };
  await needs.db.em().upsert(VehicleLeaseEntity, { vehicle_id, ...terms });
  const lease = await leaseOf(needs, vehicle_id);
  if (!lease) throw noLease();
  return lease;
}

export async function changeLease(
  needs: CarNeeds,
  vehicle_id: number,
  changes: Partial<LeaseInput>,
): Promise<Lease> {
  const old = await needs.db.em().findOne(VehicleLeaseEntity, { vehicle_id });
  if (!old) throw noLease();
  return setLease(needs, vehicle_id, { ...old, ...defined(changes) });
}

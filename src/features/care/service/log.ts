import { LockMode } from '@mikro-orm/postgresql';
import type { z } from 'zod';
import { sum } from '../../../domain/battery/index.js';
import { addDays, type LocalDate, localDate, startOfDay } from '../../../domain/calendar.js';
import { afterService } from '../../../domain/care/reminders.js';
import { groupBy } from '../../../domain/group-by.js';
import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import type { ZonedPeriod } from '../../accounts/index.js';
import { type CarNeeds, carNow, odometerAt } from '../car.js';
import { ReminderEntity, ServiceEntity, type ServiceRow } from '../entities.js';
import { changeDue } from './reminders.js';
import { reminder, type ServiceCosts, type ServiceInput, service } from './schema.js';

const lockMode = LockMode.PESSIMISTIC_WRITE;

/** The services on the days that a period touches. */
export function servicesIn(vehicle_id: number, { from, to, zone }: ZonedPeriod) {
  const first = from ? localDate(toMicros(from), zone) : '0000';
  return { vehicle_id, done_on: { $gte: first, $lte: to ? localDate(toMicros(to) - 1, zone) : '9999' } };
}

export async function serviceCosts(
  db: Sql,
  vehicleId: number,
  period: ZonedPeriod,
): Promise<z.infer<typeof ServiceCosts>> {
  const rows = await db
    .em()
    .find(ServiceEntity, servicesIn(vehicleId, period), { orderBy: { currency: 'asc' } });
  const priced = rows.filter(({ cost, currency }) => cost !== null && currency !== null);
  return {
    service_count: rows.length,
    unpriced_service_count: rows.length - priced.length,
    costs: [...groupBy(priced, ({ currency }) => String(currency))].map(([currency, paid]) => ({
      currency,
      amount: Number(sum(paid, ({ cost }) => cost ?? 0).toFixed(8)),
    })),
  };
}

function checkDay(day: LocalDate, today: LocalDate): void {
  // It may be tomorrow already where the user is.
  if (day > addDays(today, 1)) throw badField('done_on', 'Expected a day that is not in the future');
}

/** Only a reminder's latest service moves it, so that old invoices can be added in any order. */
async function moveReminderOn(tx: Sql, row: ServiceRow, again = false): Promise<void> {
  const { reminder_id, vehicle_id, done_on } = row;
  if (reminder_id === null) return;
  const old = await tx.em().findOne(ReminderEntity, { id: reminder_id, vehicle_id }, { lockMode });
  if (!old) return reminder.missing();
  if (await tx.em().count(ServiceEntity, { reminder_id, done_on: { $gt: done_on } })) return;
  // Without a reading, a corrected service would add the distance a second time.
  const kept = again && row.odometer_m === null ? { due_odometer_m: old.due_odometer_m } : {};
  await changeDue(tx, old, { ...afterService(old, row), ...kept });
}

export async function logService(
  needs: CarNeeds,
  input: ServiceInput & { vehicle_id: number; reminder_id?: number | undefined },
): Promise<ServiceRow> {
  const { settings, today, odometer } = await carNow(needs, input.vehicle_id);
  const { done_on = today } = input;
  checkDay(done_on, today);
  const dayEnd = startOfDay(addDays(done_on, 1), settings.timezone);
  const known = done_on >= today ? odometer : await odometerAt(needs, input.vehicle_id, dayEnd);
  const { odometer_m = known } = input;
  const currency = input.currency ?? settings.currency;
  return needs.db.transaction(async (tx) => {
    const row = await tx.insert(ServiceEntity, { ...input, done_on, odometer_m, currency });
    await moveReminderOn(tx, row);
    return row;
  });
}

export async function changeService(
  needs: CarNeeds,
  id: number,
  changes: Partial<ServiceInput>,
): Promise<ServiceRow> {
  const old = (await needs.db.em().findOne(ServiceEntity, id)) ?? service.missing();
  const { settings, today } = await carNow(needs, old.vehicle_id);
  if (changes.done_on) checkDay(changes.done_on, today);
  const currency = changes.currency === null ? settings.currency : changes.currency;
  return needs.db.transaction(async (tx) => {
    const [row = service.missing()] = await tx.update(ServiceEntity, { id }, { ...changes, currency });
    if (row.done_on !== old.done_on || row.odometer_m !== old.odometer_m) await moveReminderOn(tx, row, true);
    return row;
  });
}

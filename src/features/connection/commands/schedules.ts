import { z } from 'zod';
import { isObject } from '../../../domain/signals/index.js';
import { daysInMask } from '../../../tesla/commands/index.js';
import { memberOf, vehicleAsleep } from '../../../tesla/index.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { CarSchedules } from './schema.js';

const CHARGE = 'charge_schedule_data';
const PRECONDITION = 'preconditioning_schedule_data';

const whole = z.int().min(0).nullable().catch(null);
const minute = z.int().min(0).max(1440).nullable().catch(null);
const degrees = z.number().nullable().catch(null);
/** The car may leave out what is false. */
const flag = z.boolean().catch(false);

const Entry = z.object({
  id: whole,
  name: z.string().min(1).nullable().catch(null),
  enabled: flag,
  one_time: flag,
  days_of_week: whole,
  latitude: degrees,
  longitude: degrees,
  start_enabled: flag,
  start_time: minute,
  end_enabled: flag,
  end_time: minute,
  precondition_time: minute,
});
type Entry = z.infer<typeof Entry>;

function entriesIn(section: unknown, list: string): Entry[] | undefined {
  if (!isObject(section)) return undefined;
  const entries = memberOf(section, list);
  return Array.isArray(entries) ? entries.filter(isObject).map((entry) => Entry.parse(entry)) : [];
}

function basicsOf({ id, name, enabled, one_time, days_of_week, latitude, longitude }: Entry) {
  const days = days_of_week === null ? null : daysInMask(days_of_week);
  return { id, name, enabled, one_time, days, latitude, longitude };
}

/** Asks the car for its schedules, with one billed data call. */
export async function readSchedules(
  tesla: TeslaLink,
  vehicleId: number,
  actorId: number,
): Promise<CarSchedules> {
  // Asking a sleeping car for data is billed, and asking whether it sleeps is not.
  const state = await tesla.vehicleState(vehicleId, { actorId });
  if (state === 'asleep' || state === 'offline') throw vehicleAsleep();
  const data = await tesla.vehicleData(vehicleId, { actorId, sections: [CHARGE, PRECONDITION] });
  const charge = entriesIn(data[CHARGE], 'charge_schedules')?.map((entry) => ({
    ...basicsOf(entry),
    start_time: entry.start_enabled ? entry.start_time : null,
    end_time: entry.end_enabled ? entry.end_time : null,
  }));
  const precondition = entriesIn(data[PRECONDITION], 'precondition_schedules')?.map((entry) => ({
    ...basicsOf(entry),
    precondition_time: entry.precondition_time,
  }));
  return { charge: charge ?? null, precondition: precondition ?? null };
}

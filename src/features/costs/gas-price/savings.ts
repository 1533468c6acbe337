import { savingsOf } from '../../../domain/fuel.js';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { type DateRange, resolveDates } from '../../accounts/index.js';
import { pricedDrives } from '../matching.sql.js';
import type { Needs } from '../needs.js';
import type { Savings } from './schema.js';

export async function savingsAgainstPetrol(
  { db, settings }: Needs<'db' | 'settings'>,
  caller: Caller,
  question: DateRange & { vehicle_id?: number; litres_per_100km?: number },
): Promise<Savings> {
  const period = await resolveDates(settings, caller, question);
  const vehicleIds = visibleVehicleIds(caller, question.vehicle_id);
  const prices = await settings.of(caller.userId);
  const { litres, groups } = await pricedDrives(db, vehicleIds, { ...question, ...period }, prices);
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

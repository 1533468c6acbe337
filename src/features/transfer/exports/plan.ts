import { z } from 'zod';
import { addDays, startOfDay } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, parseTimestamp, toMicros } from '../../../domain/time.js';
import { type Caller, Id, type Period, visibleVehicleIds } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { listVehicleIds } from '../../../signals/index.js';
import { DateInput, keyVehicleLimit } from '../../accounts/index.js';

export const ExportType = z
  .enum(['drives', 'charging', 'trips', 'positions', 'analytics', 'logbook', 'signals', 'account', 'backup'])
  .meta({ id: 'ExportType', description: '`backup` is another name for `account`' });
export type ExportType = z.infer<typeof ExportType>;

export const ExportFormat = z.enum(['csv', 'json', 'parquet']).meta({ id: 'ExportFormat' });
export type ExportFormat = z.infer<typeof ExportFormat>;

const isDate = (text: string): boolean => DateInput.safeParse(text).success;

const Bound = z
  .string()
  .refine(
    (text) => isDate(text) || (parseTimestamp(text) !== null && isDate(text.slice(0, 10))),
    'Expected a date or an RFC 3339 time from 1970 to 2199, such as 2026-03-02 or 2026-03-02T06:31:00Z',
  );

export const bounds = {
  start: Bound.optional().describe('The first day in your time zone, or the earliest time'),
  end: Bound.optional().describe('The last day, inclusive, or the latest time, exclusive'),
};

export const ExportRequest = z.object({
  type: ExportType,
  vehicle_id: Id.optional().describe('By default every vehicle that you may read'),
  format: ExportFormat.optional().describe('By default csv, and json for the account'),
  ...bounds,
});
export type ExportRequest = z.infer<typeof ExportRequest>;

export interface Layout {
  type: Exclude<ExportType, 'backup'>;
  format: ExportFormat;
}

/** What goes into one file. */
export interface Plan extends Layout, Period {
  vehicleIds: number[];
}

/** Fills in the format, and refuses what does not go together. `narrowed`: a vehicle or a period was named. */
export function layoutOf(
  caller: Caller,
  { type, format }: Pick<ExportRequest, 'type' | 'format'>,
  narrowed: boolean,
): Layout {
  if (type !== 'account' && type !== 'backup') {
    if (format === 'parquet' && type !== 'signals')
      throw badRequest(`format: Only signals come as parquet. For ${type}, use csv or json`);
    return { type, format: format ?? 'csv' };
  }
  if (caller.key?.vehicleIds) throw keyVehicleLimit();
  if (format && format !== 'json')
    throw badRequest('format: The account comes only as json (gzipped JSON Lines)');
  if (narrowed) throw badRequest('The account is exported whole, so it takes no vehicle and no period');
  return { type: 'account', format: 'json' };
}

export function periodOf({ start, end }: Pick<ExportRequest, 'start' | 'end'>, zone: string): Period {
  const instant = (text: string, days: number): number =>
    isDate(text) ? startOfDay(addDays(text, days), zone) : toMicros(text);
  const from = start ? instant(start, 0) : undefined;
  const to = end ? instant(end, 1) : undefined;
  if (from !== undefined && to !== undefined && to <= from)
    throw badRequest('The end of the period must be after its start');
  return {
    from: from === undefined ? undefined : formatTimestamp(from),
    to: to === undefined ? undefined : formatTimestamp(to),
  };
}

/** The vehicles that an account export holds: not those shared with the user. */
export async function ownVehicleIds({ db, directory }: Services, caller: Caller): Promise<number[]> {
  const ids: number[] = [];
  // The viewer role caps every level, but its own cars are still its own.
  for (const id of await listVehicleIds(db, visibleVehicleIds(caller)))
    if (await directory.may({ ...caller, role: 'member' }, id, 'owner')) ids.push(id);
  return ids;
}

export async function planExport(services: Services, caller: Caller, request: ExportRequest): Promise<Plan> {
  const layout = layoutOf(caller, request, Boolean(request.vehicle_id ?? request.start ?? request.end));
  if (layout.type === 'account') return { ...layout, vehicleIds: await ownVehicleIds(services, caller) };
  return {
    ...layout,
    ...periodOf(request, (await services.settings.of(caller.userId)).timezone),
    vehicleIds: await listVehicleIds(services.db, visibleVehicleIds(caller, request.vehicle_id)),
  };
}

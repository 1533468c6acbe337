import { badRequest } from '../../../domain/errors.js';
import { DAY, formatTimestamp, toMicros } from '../../../domain/time.js';
import {
  type Caller,
  type Context,
  ignoreFields,
  type Period,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { listVehicleIds } from '../../../signals/index.js';
import { keyVehicleLimit } from '../../accounts/index.js';
import { chargeFilter, driveFilter } from '../../history/index.js';
import type { ExportNeeds } from '../needs.js';
import { type ExportRequest, type ExportType, type Layout, type Plan, RecordFilter } from './schema.js';

// The years 1970 to 2199, in any time zone.
const EARLIEST = -DAY;
const LATEST = toMicros('2200-01-02T00:00:00Z');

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

type FilterRequest = Partial<Record<keyof RecordFilter, unknown>>;

const FILTERS: Partial<Record<ExportType, object>> = {
  drives: driveFilter,
  logbook: driveFilter,
  charging: chargeFilter,
};

const takes = (type: ExportType, filter: string): boolean => filter in (FILTERS[type] ?? {});

function filtersIn(request: FilterRequest): (keyof RecordFilter)[] {
  return RecordFilter.keyof().options.filter((name) => (request[name] ?? '') !== '');
}

/** The request's filters that the type's records have. */
export function filterOf(type: ExportType, request: FilterRequest): RecordFilter {
  const names = filtersIn(request).filter((name) => takes(type, name));
  return Object.fromEntries(names.map((name) => [name, request[name]]));
}

/** Tells the caller of the others, since the file holds more than they asked for. */
export function ignoreOtherFilters(ctx: Context, type: ExportType, request: FilterRequest): void {
  const others = filtersIn(request).filter((name) => !takes(type, name));
  ignoreFields(ctx, others, `An export of ${type} does not take this filter`);
}

export function periodOf(period: Period): Period {
  const [from, to] = (['from', 'to'] as const).map((name) => {
    const time = period[name] ? toMicros(period[name]) : undefined;
    if (time !== undefined && (time < EARLIEST || time > LATEST))
      throw badRequest(`The ${name === 'from' ? 'start' : 'end'} of the period must be from 1970 to 2199`);
    return time;
  });
  if (from !== undefined && to !== undefined && to <= from)
    throw badRequest('The end of the period must be after its start');
  return {
    from: from === undefined ? undefined : formatTimestamp(from),
    to: to === undefined ? undefined : formatTimestamp(to),
  };
}

/** The vehicles that an account export holds: not those shared with the user. */
export async function ownVehicleIds({ db, directory }: ExportNeeds, caller: Caller): Promise<number[]> {
  const ids: number[] = [];
  // The viewer role caps every level, but its own cars are still its own.
  for (const id of await listVehicleIds(db, visibleVehicleIds(caller)))
    if (await directory.may({ ...caller, role: 'member' }, id, 'owner')) ids.push(id);
  return ids;
}

export async function planExport(needs: ExportNeeds, caller: Caller, request: ExportRequest): Promise<Plan> {
  const layout = layoutOf(
    caller,
    request,
    Boolean(request.vehicle_id ?? request.group_id ?? request.from ?? request.to),
  );
  const filter = filterOf(layout.type, request);
  if (layout.type === 'account') return { ...layout, vehicleIds: await ownVehicleIds(needs, caller) };
  return {
    ...layout,
    ...periodOf(request),
    filter,
    vehicleIds: await listVehicleIds(needs.db, visibleVehicleIds(caller, request.vehicle_id)),
  };
}

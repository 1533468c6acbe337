import { z } from 'zod';
import { badRequest } from '../../domain/errors.js';
import type { Vehicle } from '../../features/vehicles/index.js';
import { Id, invalidInput, type Page } from '../../platform/procedure/index.js';
import type { Calls } from './calls.js';
import type { Format } from './format.js';

/** What a read is answered from. */
export interface Visit {
  calls: Calls;
  format: Format;
  params: Record<string, string | undefined>;
  query: Record<string, unknown>;
}

/** A read under `/cars/{id}`, of a car that the caller may see. */
export interface CarVisit extends Visit {
  vehicle: Vehicle;
}

export const NO_ROWS = 'No rows were returned!';

const LARGEST_INT = 2 ** 31 - 1;

/** What is no id names nothing. */
export function idIn(text: string | undefined): number | undefined {
  return /^\d+$/.test(text ?? '') ? Id.safeParse(Number(text)).data : undefined;
}

export async function vehicleOf({ calls, params }: Visit): Promise<Vehicle | null> {
  const vehicle_id = idIn(params.car);
  return vehicle_id ? calls.find('vehicles.get', { vehicle_id }) : null;
}

/** Throws unless the record is this car's, and has ended. */
export function finished<Row extends { vehicle_id: number; ended_at: string | null }>(
  { vehicle }: CarVisit,
  record: Row | null,
): Row {
  if (record?.vehicle_id !== vehicle.id || record.ended_at === null) throw badRequest(NO_ROWS);
  return record;
}

export function carOf({ id, display_name }: Vehicle): { car_id: number; car_name: string } {
  return { car_id: id, car_name: display_name ?? '' };
}

/** The usual `data` of a reply. */
export function withCar({ vehicle, format }: CarVisit, content: object): object {
  return { car: carOf(vehicle), ...content, units: format.units };
}

const Count = z.coerce.number().pipe(z.int().min(0));

const Query = z.object({
  page: Count.default(1),
  show: Count.default(100),
  startDate: z.string().optional(),
  endDate: z.string().optional(),
  minDistance: z.coerce.number().default(0),
  maxDistance: z.coerce.number().default(0),
  location: z.string().optional(),
});

function queryOf({ query }: Visit): z.infer<typeof Query> {
  const parsed = Query.safeParse(Object.fromEntries(Object.entries(query).filter(([, text]) => text !== '')));
  if (!parsed.success) throw invalidInput(parsed.error);
  return parsed.data;
}

export function pageOf(visit: Visit): Page {
  const { page, show } = queryOf(visit);
  return { limit: show, offset: Math.min(Math.max(page - 1, 0) * show, LARGEST_INT) };
}

/** The query's filters, as the lists of drives and of charges take them. */
export function recordFilterOf(visit: CarVisit): object {
  const { startDate, endDate, location } = queryOf(visit);
  const [from, ended_by] = [startDate, endDate].map((text) => {
    const time = text && visit.format.readTime(text);
    if (time === null) throw badRequest('Invalid date format.');
    return time;
  });
  return { vehicle_id: visit.vehicle.id, finished: true, from, ended_by, place_contains: location };
}

export function distanceFilterOf(visit: Visit): object {
  const { minDistance, maxDistance } = queryOf(visit);
  const metres = (length: number): number | undefined =>
    length > 0 ? visit.format.metresOf(length) : undefined;
  return { min_distance_m: metres(minDistance), max_distance_m: metres(maxDistance) };
}

import { geofenceAt } from '../../../domain/geofence.js';
import type { Coordinates } from '../../../domain/signals/types.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import type { Enricher } from '../../history/index.js';
import { importedAddresses } from './imported.js';
import { nearestTown } from './towns.js';

export type PlaceServices = Pick<Services, 'db' | 'config' | 'clock' | 'geofences'>;

interface Place {
  name: string | null;
  /** Equal for visits to the same place. */
  key: string;
}

type Point = Coordinates | null;

/** The columns that naming reads. */
export interface Located {
  kind: string;
  ended_at: unknown;
  latitude?: number | null;
  longitude?: number | null;
  start_latitude?: number | null;
  start_longitude?: number | null;
  end_latitude?: number | null;
  end_longitude?: number | null;
}

type PlaceColumns = Record<string, string | null>;

/** Four decimals are about 11 m. */
export function cellOf({ latitude, longitude }: Coordinates, decimals = 4): string {
  return `${latitude.toFixed(decimals)},${longitude.toFixed(decimals)}`;
}

function toPoint(latitude?: number | null, longitude?: number | null): Point {
  return typeof latitude === 'number' && typeof longitude === 'number' ? { latitude, longitude } : null;
}

/** A drive that goes on has not arrived anywhere. */
function endsOf(record: Located): [Point, Point] {
  return [
    toPoint(record.latitude ?? record.start_latitude, record.longitude ?? record.start_longitude),
    record.ended_at === null ? null : toPoint(record.end_latitude, record.end_longitude),
  ];
}

/** The cached addresses by cell. The others are queued. */
async function addressesOf(
  { db, config, clock }: PlaceServices,
  vehicleId: number,
  points: Coordinates[],
): Promise<Map<string, string | null>> {
  if (!config.NOMINATIM_URL || points.length === 0) return new Map();
  const rows = await db.query<{ cell: string; label: string | null }>(
    `with queued as (
       insert into address_requests select cell, id, $3 from unnest($1::text[]) wanted (cell), vehicles
       where id = $2 and not exists (select from addresses where cell = wanted.cell) on conflict do nothing
     ) select cell, label from addresses where cell = any($1)`,
    [[...new Set(points.map((point) => cellOf(point)))], vehicleId, formatTimestamp(clock.now())],
  );
  return new Map(rows.map(({ cell, label }) => [cell, label]));
}

/** The place columns of each record: a geofence, else an address, else the nearest town. */
export async function placeColumns(
  services: PlaceServices,
  vehicleId: number,
  records: Located[],
): Promise<(PlaceColumns | undefined)[]> {
  const points = records.flatMap(endsOf).filter((point) => point !== null);
  const fences = points.length > 0 ? await services.geofences.forVehicle(vehicleId) : [];
  const unfenced = points.filter((point) => !geofenceAt(fences, point));
  const imported = await importedAddresses(services.db, vehicleId, unfenced);
  const addresses = await addressesOf(
    services,
    vehicleId,
    unfenced.filter((_, index) => !imported[index]),
  );
  for (const [index, point] of unfenced.entries())
    if (imported[index]) addresses.set(cellOf(point), imported[index]);

  const placeAt = async (point: Point): Promise<Place | undefined> => {
    if (!point) return undefined;
    const fence = geofenceAt(fences, point);
    if (fence) return { name: fence.name, key: `geofence:${fence.id}` };
    const town = await nearestTown(point);
    const area = town ? `town:${town.id}` : `cell:${cellOf(point, 2)}`;
    const address = addresses.get(cellOf(point));
    return address ? { name: address, key: `${area}:${address}` } : { name: town?.name ?? null, key: area };
  };

  return Promise.all(
    records.map(async (record): Promise<PlaceColumns | undefined> => {
      if (record.kind === 'state') return undefined;
      const [start, end] = await Promise.all(endsOf(record).map(placeAt));
      if (record.kind === 'charge') return { place: start?.name ?? null };
      const names = { start_place: start?.name ?? null, end_place: end?.name ?? null };
      return record.kind === 'drive' ? { ...names, end_place_key: end?.key ?? null } : names;
    }),
  );
}

export function placeEnricher(services: PlaceServices): Enricher {
  return (vehicleId, records) => placeColumns(services, vehicleId, records);
}

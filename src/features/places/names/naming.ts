import { geofenceAt } from '../../../domain/geofence.js';
import type { Coordinates } from '../../../domain/signals/types.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import type { Enricher } from '../../history/index.js';
import type { OwnedGeofence } from '../geofences/schema.js';
import { importedAddresses, type VehiclePoint } from './imported.js';
import { nearestTown } from './towns.js';

export type PlaceServices = Pick<Services, 'db' | 'config' | 'clock' | 'geofences'>;

interface Place {
  name: string | null;
  /** Equal for visits to the same place. */
  key: string;
}

type Point = VehiclePoint | null;

/** The columns that naming reads. */
export interface Located {
  vehicle_id: number;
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

function toPoint(vehicleId: number, latitude?: number | null, longitude?: number | null): Point {
  return typeof latitude === 'number' && typeof longitude === 'number'
    ? { vehicleId, latitude, longitude }
    : null;
}

/** A drive that goes on has not arrived anywhere. */
function endsOf(record: Located): [Point, Point] {
  return [
    toPoint(
      record.vehicle_id,
      record.latitude ?? record.start_latitude,
      record.longitude ?? record.start_longitude,
    ),
    record.ended_at === null ? null : toPoint(record.vehicle_id, record.end_latitude, record.end_longitude),
  ];
}

/** The cached addresses by cell. The others are queued. */
async function addressesOf(
  { db, config, clock }: PlaceServices,
  points: VehiclePoint[],
): Promise<Map<string, string | null>> {
  if (!config.NOMINATIM_URL || points.length === 0) return new Map();
  const rows = await db.query<{ cell: string; label: string | null }>(
    `with queued as (
       insert into address_requests select distinct cell, id, $3::timestamptz
       from unnest($1::text[], $2::int[]) wanted (cell, id) join vehicles using (id)
       where not exists (select from addresses where cell = wanted.cell) on conflict do nothing
     ) select cell, label from addresses where cell = any($1)`,
    [
      points.map((point) => cellOf(point)),
      points.map(({ vehicleId }) => vehicleId),
      formatTimestamp(clock.now()),
    ],
  );
  return new Map(rows.map(({ cell, label }) => [cell, label]));
}

/** The place columns of each record: a geofence, else an address, else the nearest town. */
export async function placeColumns(
  services: PlaceServices,
  records: Located[],
): Promise<(PlaceColumns | undefined)[]> {
  const points = records.flatMap(endsOf).filter((point) => point !== null);
  const vehicles = await services.geofences.forVehicles(points.map(({ vehicleId }) => vehicleId));
  const fenceAt = (point: VehiclePoint): OwnedGeofence | undefined =>
    geofenceAt(vehicles.get(point.vehicleId)?.fences ?? [], point);
  const unfenced = points.filter((point) => !fenceAt(point));
  const labels = await importedAddresses(services.db, unfenced);
  const addresses = await addressesOf(
    services,
    unfenced.filter((_, index) => !labels[index]),
  );
  // An imported address names a cell for its own vehicle only.
  const ownCell = (point: VehiclePoint): string => `${point.vehicleId} ${cellOf(point)}`;
  const imported = new Map<string, string>();
  for (const [index, point] of unfenced.entries())
    if (labels[index]) imported.set(ownCell(point), labels[index]);

  const placeAt = async (point: Point): Promise<Place | undefined> => {
    if (!point) return undefined;
    const fence = fenceAt(point);
    if (fence) return { name: fence.name, key: `geofence:${fence.id}` };
    const town = await nearestTown(point);
    const area = town ? `town:${town.id}` : `cell:${cellOf(point, 2)}`;
    const address = imported.get(ownCell(point)) ?? addresses.get(cellOf(point));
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
  return (records) => placeColumns(services, records);
}

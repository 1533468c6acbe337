import { geofenceAt } from '../../../domain/geofence.js';
import type { Coordinates } from '../../../domain/signals/types.js';
import { recomputeColumns } from '../../history/index.js';
import type { Geofences } from '../geofences/geofences.js';
import type { OwnedGeofence } from '../geofences/schema.js';
import type { Needs } from '../needs.js';
import { addressesOf, importedAddresses, type VehiclePoint } from './names.sql.js';
import { nearestTown } from './towns.js';

export type NamingNeeds = Needs<'db' | 'config' | 'clock'> & { geofences: Geofences };

interface Place {
  name: string | null;
  /** Equal for visits to the same place. */
  key: string;
}

type Point = VehiclePoint | null;

/** The columns that naming reads. */
interface Located {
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

/** A drive that goes on has not arrived anywhere. */
function endsOf(record: Located): [Point, Point] {
  const at = (latitude?: number | null, longitude?: number | null): Point =>
    typeof latitude === 'number' && typeof longitude === 'number'
      ? { vehicleId: record.vehicle_id, latitude, longitude }
      : null;
  return [
    at(record.latitude ?? record.start_latitude, record.longitude ?? record.start_longitude),
    record.ended_at === null ? null : at(record.end_latitude, record.end_longitude),
  ];
}

/** The place columns of each record: a geofence, else an address, else the nearest town. */
export async function placeColumns(
  { db, config, clock, geofences }: NamingNeeds,
  records: Located[],
): Promise<(PlaceColumns | undefined)[]> {
  const points = records.flatMap(endsOf).filter((point) => point !== null);
  const vehicles = await geofences.forVehicles(points.map(({ vehicleId }) => vehicleId));
  const fenceAt = (point: VehiclePoint): OwnedGeofence | undefined =>
    geofenceAt(vehicles.get(point.vehicleId)?.fences ?? [], point);
  const unfenced = points.filter((point) => !fenceAt(point));
  const labels = await importedAddresses(db, unfenced);
  const unnamed = config.NOMINATIM_URL ? unfenced.filter((_, index) => !labels[index]) : [];
  const cells = unnamed.map((point) => cellOf(point));
  const addresses = await addressesOf(
    db,
    cells,
    unnamed.map(({ vehicleId }) => vehicleId),
    clock.now(),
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

/** Names the vehicles' stored records again: all of them, or those with an end in the address cell at `point`. */
export async function renamePlaces(
  needs: NamingNeeds,
  vehicleIds: number[],
  point?: Coordinates,
): Promise<void> {
  const around = (degrees: number): object => ({ $gt: degrees - 1e-4, $lt: degrees + 1e-4 });
  const near = (ends: string[]): object =>
    point
      ? {
          $or: ends.map((end) => ({
            [`${end}latitude`]: around(point.latitude),
            [`${end}longitude`]: around(point.longitude),
          })),
        }
      : {};
  for (const vehicleId of vehicleIds) {
    for (const kind of ['drive', 'gap', 'charge'] as const) {
      const where = near(kind === 'charge' ? [''] : ['start_', 'end_']);
      await recomputeColumns(needs.db, kind, vehicleId, where, (rows) =>
        placeColumns(
          needs,
          rows.map((row) => ({ ...row, kind })),
        ),
      );
    }
  }
}

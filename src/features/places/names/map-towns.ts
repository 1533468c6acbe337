import { z } from 'zod';
import { nearestTown } from './towns.js';

const COLUMNS = 8;
const ROWS = 5;
const KM_PER_DEGREE = 111.2;
const MAX_SEARCH_KM = 200;

const Latitude = z.number().min(-90).max(90);
const Longitude = z.number().min(-180).max(180);

export const Bounds = z.object({
  south: Latitude,
  west: Longitude,
  north: Latitude,
  east: Longitude.describe('Less than `west` when the area crosses the 180th meridian'),
});

export const MapTown = z
  .object({ name: z.string(), latitude: z.number(), longitude: z.number() })
  .meta({ id: 'MapTown', description: 'A town with which to label a map' });
type MapTown = z.infer<typeof MapTown>;

/** The town nearest to the middle of each cell of a grid over the area. */
export async function townsWithin({ south, west, north, east }: z.infer<typeof Bounds>): Promise<MapTown[]> {
  const eastOfEdge = (longitude: number): number => longitude - west + (longitude < west ? 360 : 0);
  const width = eastOfEdge(east);
  const height = north - south;
  const withinKm = Math.min(MAX_SEARCH_KM, (Math.hypot(width / COLUMNS, height / ROWS) / 2) * KM_PER_DEGREE);
  const found = new Map<number, MapTown>();
  for (let cell = 0; cell < COLUMNS * ROWS; cell++) {
    const middle = {
      latitude: south + (height * (Math.floor(cell / COLUMNS) + 0.5)) / ROWS,
      longitude: ((west + (width * ((cell % COLUMNS) + 0.5)) / COLUMNS + 180) % 360) - 180,
    };
    const town = await nearestTown(middle, withinKm);
    if (!town || town.latitude < south || town.latitude > north || eastOfEdge(town.longitude) > width)
      continue;
    found.set(town.id, {
      name: town.name,
      latitude: Number(town.latitude.toFixed(4)),
      longitude: Number(town.longitude.toFixed(4)),
    });
  }
  return [...found.values()];
}

import type { Feature, FeatureCollection, Geometry } from 'geojson';
import type { Map as LibreMap } from 'maplibre-gl';
import type { MapArea, MapCircle, Position } from './types';

export type LngLat = [number, number];
const METRES_PER_DEGREE = 111_195;

export const lngLat = ({ longitude, latitude }: Position): LngLat => [longitude, latitude];
export const collection = (features: Feature[]): FeatureCollection => ({
  type: 'FeatureCollection',
  features,
});
export const shape = (geometry: Geometry, properties: Feature['properties'] = {}): Feature => ({
  type: 'Feature',
  geometry,
  properties,
});

/** Lets a line run past ±180°, where it would otherwise be drawn back across the world. */
export function unwrap(line: number[][]): LngLat[] {
  let previous = line[0]?.[0] ?? 0;
  return line.map(([longitude = 0, latitude = 0]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [previous, latitude];
  });
}

export function ring({ latitude, longitude, radius }: MapCircle): LngLat[] {
  const degrees = radius / METRES_PER_DEGREE;
  const stretch = 1 / Math.max(0.05, Math.cos((latitude * Math.PI) / 180));
  return Array.from({ length: 65 }, (_, step) => {
    const angle = ((step % 64) * Math.PI) / 32;
    return [
      longitude + degrees * stretch * Math.cos(angle),
      Math.max(-90, Math.min(90, latitude + degrees * Math.sin(angle))),
    ];
  });
}

/** West, south, east and north. Null around nothing. */
export function boundsOf(points: LngLat[]): [number, number, number, number] | null {
  if (points.length === 0) return null;
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [longitude, latitude] of points) {
    [west, east] = [Math.min(west, longitude), Math.max(east, longitude)];
    [south, north] = [Math.min(south, latitude), Math.max(north, latitude)];
  }
  return [west, south, east, north];
}

export function areaInView(map: LibreMap): MapArea {
  const view = map.getBounds();
  const { lat: south, lng: west } = view.getSouthWest().wrap();
  const { lat: north, lng: east } = view.getNorthEast().wrap();
  const wholeWorld = view.getEast() - view.getWest() >= 360;
  return { south, north, west: wholeWorld ? -180 : west, east: wholeWorld ? 180 : east };
}

import type { Feature, FeatureCollection, Geometry } from 'geojson';
import type { MapCircle, MapContent, Position } from './types';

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

function ring({ latitude, longitude, radius }: MapCircle): LngLat[] {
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

/** What to draw, and the points that the view must hold. */
export function drawing({ markers = [], routes = [], circles = [] }: MapContent): {
  data: FeatureCollection;
  extent: LngLat[];
} {
  const lines = routes
    .map((route) => ('points' in route ? route.points : route))
    .filter((route) => route.length > 1)
    .map((route) => unwrap(route.map(lngLat)));
  const rings = circles.map(ring);
  const dots = [...circles, ...markers];
  return {
    data: collection([
      ...rings.map((points) => shape({ type: 'Polygon', coordinates: [points] })),
      ...lines.map((coordinates) => shape({ type: 'LineString', coordinates })),
      ...dots.map((dot) =>
        shape(
          { type: 'Point', coordinates: lngLat(dot) },
          { label: dot.label, href: dot.href, area: 'radius' in dot },
        ),
      ),
    ]),
    extent: [...lines.flat(), ...rings.flat(), ...markers.map(lngLat)],
  };
}

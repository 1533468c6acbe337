import type { Feature } from 'geojson';
import { type LngLat, lngLat, shape, unwrap } from './geometry';
import { SHADES, UNKNOWN_SHADE } from './palette';
import type { MapRoute, Position } from './types';

/** Beyond this many, routes are thin and let each other through, so that much-driven roads stand out. */
const CROWD = 30;
/** The share of values beyond each end of the scale, so that one spike does not flatten the rest. */
const TAIL = 0.05;

export type Scale = { low: number; high: number };

export const asRoute = (route: Position[] | MapRoute): MapRoute =>
  'points' in route ? route : { points: route };

export const lineOf = ({ points }: MapRoute): LngLat[] => unwrap(points.map(lngLat));

/** Null when no route has a value. */
export function scaleOf(routes: MapRoute[]): Scale | null {
  const known = routes.flatMap(({ values = [] }) => values.filter((value) => value !== null));
  known.sort((a, b) => a - b);
  const tail = Math.floor(known.length * TAIL);
  const [low, high] = [known[tail], known.at(-1 - tail)];
  if (low === undefined || high === undefined) return null;
  // At a steady speed, a narrow scale would paint mere noise in every colour.
  return { low: Math.min(low, high - Math.abs(high) / 2), high };
}

function shadeOf(value: number | null | undefined, { low, high }: Scale): string {
  if (value == null) return UNKNOWN_SHADE;
  const step = high > low ? Math.floor(((value - low) / (high - low)) * SHADES.length) : 0;
  return SHADES[Math.max(0, Math.min(SHADES.length - 1, step))] ?? UNKNOWN_SHADE;
}

/** Cuts a line where its colour changes. A point's value holds until the next point. */
function stretches(line: LngLat[], values: (number | null)[], scale: Scale) {
  const found: { color: string; coordinates: LngLat[] }[] = [];
  for (let index = 0; index < line.length - 1; index++) {
    const color = shadeOf(values[index], scale);
    const last = found.at(-1);
    if (last?.color === color) last.coordinates.push(...line.slice(index + 1, index + 2));
    else found.push({ color, coordinates: line.slice(index, index + 2) });
  }
  return found;
}

/** Each route as one line, and the coloured stretches that lie over those with values. */
export function routeFeatures(
  routes: MapRoute[],
  scale: Scale | null,
): Record<'routes' | 'shades', Feature[]> {
  const features: Record<'routes' | 'shades', Feature[]> = { routes: [], shades: [] };
  const picked = routes.some(({ highlighted }) => highlighted);
  const crowded = routes.length > CROWD;
  for (const [index, route] of routes.entries()) {
    const coordinates = lineOf(route);
    if (coordinates.length < 2) continue;
    const faint = !route.highlighted && (picked || crowded);
    const width = route.highlighted ? 6 : faint ? 3 : 5;
    const opacity = faint ? (picked ? 0.35 : 0.55) : 1;
    features.routes.push(shape({ type: 'LineString', coordinates }, { index, width, opacity }));
    if (!route.values || !scale || faint) continue;
    for (const { color, ...stretch } of stretches(coordinates, route.values, scale))
      features.shades.push(shape({ type: 'LineString', ...stretch }, { color, width }));
  }
  return features;
}

import type { Circle } from './geofence.js';
import { distanceBetween, EARTH_RADIUS_M, RADIANS_PER_DEGREE } from './geometry.js';
import type { Coordinates } from './signals/types.js';

/** Stops that lie within a few car lengths of each other. */
export interface Spot extends Coordinates {
  visit_count: number;
  geofence_id: number | null;
}

export interface Cluster<Member extends Spot> extends Circle {
  /** The busiest first. */
  spots: [Member, ...Member[]];
  visit_count: number;
}

/** How far from its usual spot a car parks at one place. */
const REACH_M = 150;
/** For the breadth of a spot, and the drift of GPS. */
const MARGIN_M = 40;
const SHIFTS = [-1, 0, 1];
const AROUND = SHIFTS.flatMap((x) => SHIFTS.flatMap((y) => SHIFTS.map((z) => [x, y, z] as const)));

/** Cubes in space, unlike squares of degrees, are alike at every latitude and across the date line. */
function cubeOf({ latitude, longitude }: Coordinates): [number, number, number] {
  const [lat, lon] = [latitude * RADIANS_PER_DEGREE, longitude * RADIANS_PER_DEGREE];
  const index = (share: number): number => Math.floor((share * EARTH_RADIUS_M) / REACH_M);
  return [index(Math.cos(lat) * Math.cos(lon)), index(Math.cos(lat) * Math.sin(lon)), index(Math.sin(lat))];
}

const wrapped = (degrees: number): number => degrees - 360 * Math.round(degrees / 360);

function enclose<Member extends Spot>(spots: [Member, ...Member[]]): Cluster<Member> {
  const visit_count = spots.reduce((sum, spot) => sum + spot.visit_count, 0);
  const mean = (of: (spot: Spot) => number): number =>
    spots.reduce((sum, spot) => sum + of(spot) * spot.visit_count, 0) / visit_count;
  const origin = spots[0].longitude;
  const centre = {
    latitude: mean(({ latitude }) => latitude),
    longitude: wrapped(origin + mean(({ longitude }) => wrapped(longitude - origin))),
  };
  const farthest = Math.max(...spots.map((spot) => distanceBetween(centre, spot)));
  return { ...centre, radius: Math.max(50, Math.ceil((farthest + MARGIN_M) / 10) * 10), visit_count, spots };
}

/** Each spot joins the nearest busier one in reach, so a street of stops never chains into one place. */
export function clusterStops<Member extends Spot>(spots: readonly Member[]): Cluster<Member>[] {
  const cubes = new Map<string, [Member, ...Member[]][]>();
  const busiestFirst = [...spots].sort(
    (a, b) => b.visit_count - a.visit_count || a.latitude - b.latitude || a.longitude - b.longitude,
  );
  for (const spot of busiestFirst) {
    const [x, y, z] = cubeOf(spot);
    const [nearest] = AROUND.flatMap(([dx, dy, dz]) => cubes.get(`${x + dx} ${y + dy} ${z + dz}`) ?? [])
      .filter(([seed]) => seed.geofence_id === spot.geofence_id && distanceBetween(seed, spot) <= REACH_M)
      .sort(([a], [b]) => distanceBetween(a, spot) - distanceBetween(b, spot));
    const key = `${x} ${y} ${z}`;
    if (nearest) nearest.push(spot);
    else cubes.set(key, [...(cubes.get(key) ?? []), [spot]]);
  }
  return [...cubes.values()].flat().map(enclose);
}

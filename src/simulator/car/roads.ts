import { distanceBetween } from '../../domain/geometry.js';
import type { Coordinates } from '../../domain/signals/index.js';

/** A point on a road. `junction` is the point of the highway that it is, or leads to. */
export interface Waypoint extends Coordinates {
  junction: number;
  highway: boolean;
}

/** Of every place on the map. */
export const HOME_ZONE = 'America/Los_Angeles';

type Point = readonly [latitude: number, longitude: number];

/** US 101 in California from Redwood City south to Paso Robles, roughly, by its interchanges. */
// biome-ignore format: a table
const HIGHWAY: Waypoint[] = ([
  [37.4957, -122.233], [37.4885, -122.213], [37.4835, -122.1805], [37.469, -122.155], [37.4605, -122.141],
  [37.449, -122.1225], [37.429, -122.102], [37.4115, -122.078], [37.4055, -122.0515], [37.399, -122.028],
  [37.391, -121.996], [37.382, -121.964], [37.3725, -121.928], [37.364, -121.902], [37.3395, -121.852],
  [37.302, -121.8085], [37.241, -121.767], [37.152, -121.652], [37.088, -121.598], [37.022, -121.565],
  [36.96, -121.551], [36.862, -121.58], [36.79, -121.666], [36.718, -121.658], [36.66, -121.622],
  [36.51, -121.437], [36.42, -121.323], [36.325, -121.238], [36.203, -121.135], [36.13, -121.018],
  [36.01, -120.922], [35.865, -120.82], [35.75, -120.7], [35.642, -120.686],
] satisfies Point[]).map(([latitude, longitude], junction) => ({ latitude, longitude, junction, highway: true }));

interface Place extends Coordinates {
  name: string;
  /** The streets from the place to the highway. */
  wayOut: Waypoint[];
}

function place(name: string, junction: number, at: Point, ...streets: Point[]): Place {
  const wayOut = [at, ...streets].map(([latitude, longitude]) => ({
    latitude,
    longitude,
    junction,
    highway: false,
  }));
  return { name, latitude: at[0], longitude: at[1], wayOut };
}

// biome-ignore format: a table
export const PLACES = {
  sunnyvale: place('Sunnyvale', 10, [37.3625, -122.006], [37.3668, -122.006], [37.3668, -121.9962]),
  paloAlto: place('Palo Alto', 5, [37.4322, -122.128], [37.4362, -122.1335], [37.443, -122.127]),
  santaClara: place('Santa Clara', 11, [37.356, -121.956], [37.3535, -121.9635], [37.37, -121.9665]),
  redwoodCity: place('Downtown Redwood City', 0, [37.4852, -122.228], [37.4835, -122.2335], [37.4895, -122.2405]),
  sanJose: place('Downtown San Jose', 12, [37.3335, -121.89], [37.331, -121.897], [37.352, -121.909]),
  groceries: place('Mountain View shops', 7, [37.394, -122.079], [37.396, -122.0835], [37.404, -122.0785]),
  mall: place('Stanford Shopping Center', 4, [37.443, -122.171], [37.4425, -122.1645], [37.452, -122.153]),
  park: place('Shoreline Park', 7, [37.432, -122.087], [37.428, -122.078]),
  fastCharger: place('King City fast charger', 28, [36.206, -121.133]),
  hotel: place('Paso Robles', 33, [35.6255, -120.6915], [35.64, -120.693]),
};

export type PlaceName = keyof typeof PLACES;

function highway(from: number, to: number): Waypoint[] {
  return from <= to ? HIGHWAY.slice(from, to + 1) : HIGHWAY.slice(to, from + 1).reverse();
}

export function waypointAt(path: Waypoint[], index: number): Waypoint {
  const point = path.at(index);
  if (!point) throw new RangeError(`The route has no waypoint ${index}.`);
  return point;
}

export function legLength(path: Waypoint[], leg: number): number {
  return distanceBetween(waypointAt(path, leg), waypointAt(path, leg + 1));
}

export function lengthOf(path: Waypoint[]): number {
  return path.slice(1).reduce((sum, _, leg) => sum + legLength(path, leg), 0);
}

export function pointOn(path: Waypoint[], leg: number, metres: number): Waypoint {
  const from = waypointAt(path, leg);
  const to = waypointAt(path, leg + 1);
  const share = Math.min(1, metres / (legLength(path, leg) || 1));
  return {
    ...to,
    latitude: from.latitude + (to.latitude - from.latitude) * share,
    longitude: from.longitude + (to.longitude - from.longitude) * share,
  };
}

export function headingOn(path: Waypoint[], leg: number): number {
  const from = waypointAt(path, leg);
  const to = waypointAt(path, leg + 1);
  const east = (to.longitude - from.longitude) * Math.cos((from.latitude * Math.PI) / 180);
  return ((Math.atan2(east, to.latitude - from.latitude) * 180) / Math.PI + 360) % 360;
}

export interface Route {
  path: Waypoint[];
  /** From the route's end to the highway. */
  wayOut: Waypoint[];
}

export function routeTo(start: Waypoint[], name: PlaceName): Route {
  const { wayOut } = PLACES[name];
  const between = highway(waypointAt(start, 0).junction, waypointAt(wayOut, 0).junction);
  return { path: [...start, ...between, ...[...wayOut].reverse()], wayOut };
}

/** A route of exactly this length: to the highway, then up and down it. */
export function routeOfLength(start: Waypoint[], metres: number): Route {
  const path = [...start, ...highway(waypointAt(start, 0).junction, HIGHWAY.length - 1)];
  while (lengthOf(path) < metres) path.push(...[...HIGHWAY].reverse().slice(1), ...HIGHWAY.slice(1));
  let leg = 0;
  let left = metres;
  for (; left > legLength(path, leg) && leg < path.length - 2; leg++) left -= legLength(path, leg);
  const end = pointOn(path, leg, left);
  return { path: [...path.slice(0, leg + 1), end], wayOut: [end, ...start.slice(leg + 1)] };
}

import type { Vehicle, VehicleCluster } from './schema.js';

export interface Area {
  south: number;
  west: number;
  north: number;
  east: number;
}

/** How many cells at most lie along the longer side of the area. */
const CELLS = 7;

/** In degrees of longitude, so that cells are square on a map. */
function mercator(latitude: number): number {
  const radians = (Math.min(85, Math.max(-85, latitude)) * Math.PI) / 180;
  return (Math.asinh(Math.tan(radians)) * 180) / Math.PI;
}

type Placed = Vehicle & { latitude: number; longitude: number };

function around(cars: readonly Placed[]): Area {
  const area = { south: 90, west: 180, north: -90, east: -180 };
  for (const { latitude, longitude } of cars) {
    area.south = Math.min(area.south, latitude);
    area.north = Math.max(area.north, latitude);
    area.west = Math.min(area.west, longitude);
    area.east = Math.max(area.east, longitude);
  }
  return area;
}

/** An edge that is not given is the world's. */
export type Edges = { [Edge in keyof Area]?: number | undefined };

export function liesIn(edges: Edges, { latitude, longitude }: Vehicle): boolean {
  if (latitude === null || longitude === null) return false;
  const { south = -90, west = -180, north = 90, east = 180 } = edges;
  const within =
    west <= east ? longitude >= west && longitude <= east : longitude >= west || longitude <= east;
  return within && latitude >= south && latitude <= north;
}

/** The vehicles in the area, by the cells of a grid that stays in place while the area is moved. */
export function clustersOf(vehicles: readonly Vehicle[], view: Edges): VehicleCluster[] {
  const cars = vehicles.filter((car): car is Placed => liesIn(view, car));
  const all = around(cars);
  const { south = all.south, west = all.west, north = all.north, east = all.east } = view;
  const span = Math.max(east - west + (west > east ? 360 : 0), mercator(north) - mercator(south), 1e-4);
  const size = 2 ** Math.ceil(Math.log2(span / CELLS));
  const cells = new Map<string, Placed[]>();
  for (const car of cars) {
    const key = `${Math.floor(car.longitude / size)} ${Math.floor(mercator(car.latitude) / size)}`;
    if (!cells.get(key)?.push(car)) cells.set(key, [car]);
  }
  return [...cells.values()].map((members) => {
    const mean = (axis: 'latitude' | 'longitude'): number =>
      members.reduce((sum, car) => sum + car[axis], 0) / members.length;
    const only = members.length === 1 ? members[0] : undefined;
    return {
      count: members.length,
      latitude: mean('latitude'),
      longitude: mean('longitude'),
      ...around(members),
      vehicle_id: only?.id ?? null,
      name: only ? (only.display_name ?? only.vin) : null,
    };
  });
}

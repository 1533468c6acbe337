import { distanceBetween, EARTH_RADIUS_M, RADIANS_PER_DEGREE } from './geometry.js';
import type { Coordinates } from './signals/types.js';

const RADIUS_M = 1000;
const MAX_OFFSET_M = 600;
/** The least that is hidden around an end of a route. */
const MARGIN_M = 300;

/** A point spread evenly over the disc around `place`, so that a zone's edge does not lead back to it. */
function centreNear(place: Coordinates, random: () => number): Coordinates {
  const arc = (MAX_OFFSET_M * Math.sqrt(random())) / EARTH_RADIUS_M;
  const bearing = 2 * Math.PI * random();
  const from = place.latitude * RADIANS_PER_DEGREE;
  const sine = Math.sin(from) * Math.cos(arc) + Math.cos(from) * Math.sin(arc) * Math.cos(bearing);
  const east = Math.atan2(
    Math.sin(bearing) * Math.sin(arc) * Math.cos(from),
    Math.cos(arc) - Math.sin(from) * sine,
  );
  return {
    latitude: Math.asin(sine) / RADIANS_PER_DEGREE,
    longitude: ((place.longitude + east / RADIANS_PER_DEGREE + 540) % 360) - 180,
  };
}

/** The zones to add so that every end is hidden. A place keeps its zone: fresh ones could be averaged. */
export function missingZones(known: Coordinates[], ends: Coordinates[], random: () => number): Coordinates[] {
  const added: Coordinates[] = [];
  for (const end of ends) {
    const covered = [...known, ...added].some((zone) => distanceBetween(zone, end) <= RADIUS_M - MARGIN_M);
    if (!covered) added.push(centreNear(end, random));
  }
  return added;
}

/** The runs of a route that lie outside every zone. */
export function visibleRuns<Point extends Coordinates>(route: Point[], zones: Coordinates[]): Point[][] {
  const runs: Point[][] = [[]];
  for (const point of route) {
    if (zones.some((zone) => distanceBetween(zone, point) < RADIUS_M)) runs.push([]);
    else runs.at(-1)?.push(point);
  }
  return runs.filter((run) => run.length > 0);
}

export function lengthOf(run: Coordinates[]): number {
  return run.reduce((sum, point, index) => sum + distanceBetween(run[index - 1] ?? point, point), 0);
}

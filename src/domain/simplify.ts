import { EARTH_RADIUS_M, RADIANS_PER_DEGREE } from './geometry.js';
import type { Coordinates } from './signals/types.js';

/** Metres from a point to the segment between two others, on a plane that touches the earth at the first. */
function offsetFrom(start: Coordinates, end: Coordinates): (point: Coordinates) => number {
  const shrink = Math.cos(start.latitude * RADIANS_PER_DEGREE);
  const east = ({ longitude }: Coordinates): number =>
    (((longitude - start.longitude + 540) % 360) - 180) * shrink;
  const [endX, endY] = [east(end), end.latitude - start.latitude];
  const length = endX ** 2 + endY ** 2;
  return (point) => {
    const [x, y] = [east(point), point.latitude - start.latitude];
    const along = length && Math.max(0, Math.min(1, (x * endX + y * endY) / length));
    return Math.sqrt((x - along * endX) ** 2 + (y - along * endY) ** 2) * RADIANS_PER_DEGREE * EARTH_RADIUS_M;
  };
}

/**
 * Douglas and Peucker's method, widest bend first: the line within `toleranceM`, or as near to that as
 * `most` points come. Both ends stay.
 */
export function simplify<Point extends Coordinates>(
  line: Point[],
  toleranceM: number,
  most: number,
): Point[] {
  if (line.length < 3) return line;
  const at = (index: number): Point => line[index] as Point;
  const spanOf = (first: number, last: number) => {
    const offsetOf = offsetFrom(at(first), at(last));
    const span = { first, last, bend: first, offset: 0 };
    for (let index = first + 1; index < last; index++) {
      const offset = offsetOf(at(index));
      if (offset > span.offset) Object.assign(span, { bend: index, offset });
    }
    return span;
  };
  const spans = [spanOf(0, line.length - 1)];
  while (spans.length + 1 < most) {
    const widest = spans.reduce((a, b) => (b.offset > a.offset ? b : a));
    if (widest.offset <= toleranceM) break;
    spans.splice(
      spans.indexOf(widest),
      1,
      spanOf(widest.first, widest.bend),
      spanOf(widest.bend, widest.last),
    );
  }
  return [at(0), ...spans.map(({ last }) => at(last))];
}

import { groupBy } from '../../../../../domain/group-by.js';
import { MINUTE, type Micros } from '../../../../../domain/time.js';
import type { Car } from '../tables/sessions.js';

/** A drive or charge, which names its readings by a range of ids. Other cars' readings lie in that range too. */
export interface Span {
  car: Car;
  firstId: number;
  /** Null while it is open. */
  lastId: number | null;
  /** Its start by the clock on the wall. */
  startWall: Micros;
}

/** TeslaLogger starts a span at the car's latest reading, which may be left from hours before. */
const STALE: Micros = 5 * MINUTE;

/** Finds the drives or charges that a reading belongs to. */
export class Spans<S extends Span> {
  private readonly byCar: Map<Car, S[]>;

  constructor(readonly all: S[]) {
    this.byCar = groupBy(
      all.toSorted((a, b) => a.firstId - b.firstId),
      ({ car }) => car,
    );
  }

  /** Earliest first: one may start at the reading where another ends. An open one lasts until the next. */
  around(car: Car, id: number): S[] {
    const spans = this.byCar.get(car) ?? [];
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((spans[middle]?.firstId ?? id) <= id) low = middle + 1;
      else high = middle;
    }
    const latest = spans[low - 1];
    return spans
      .slice(Math.max(0, low - 2), low)
      .filter((span) => (span.lastId === null ? span === latest : id <= span.lastId));
  }
}

export function isLeftOver({ firstId, startWall }: Span, id: number, wall: Micros): boolean {
  return id === firstId && wall < startWall - STALE;
}

import { DAY, type Micros } from '../../../../../domain/time.js';
import { instantsIn, JITTER } from '../local-time.js';
import { BadRow, type Row } from '../tables/row.js';

/** One car's rows in one table. */
interface Series {
  last: { wall: Micros; night: number | null } | null;
  /** For each night on which the clocks went back, the first row after they did, and the pause before it. */
  turns: Map<number, { id: number; pause: Micros }>;
}

/**
 * Turns local times into instants. Ids rise with time, so the clocks went back where a car's times do. If its times
 * never do, they went back in its longest pause around that hour.
 */
export class WallClock {
  private readonly instantsOf: (wall: Micros) => Micros[];
  private readonly series = new Map<string, Series>();

  constructor(private readonly zone: string) {
    this.instantsOf = instantsIn(zone);
  }

  /** Give it every row of a table, in the order of their ids, before asking for a time. */
  note(table: string, row: Row, wall: Micros): void {
    const key = keyOf(table, row);
    const series = this.series.get(key) ?? { last: null, turns: new Map() };
    const { last, turns } = series;
    const own = nightOf(wall, this.instantsOf(wall));
    this.series.set(key, series);
    series.last = { wall, night: own };
    for (const night of [own, last?.night ?? null]) {
      if (night === null) continue;
      const step = last ? wall - last.wall : DAY;
      const pause = step < -JITTER && own === last?.night ? Number.POSITIVE_INFINITY : step;
      if (pause > (turns.get(night)?.pause ?? Number.NEGATIVE_INFINITY))
        turns.set(night, { id: idOf(row), pause });
    }
  }

  /** The time in the column that was noted. In a table that was not, the repeated hour is its first. */
  time(table: string, row: Row, column: string): Micros {
    const time = row.time(column, (wall) => {
      const instants = this.existing(column, wall);
      const night = nightOf(wall, instants);
      if (night === null) return instants[0];
      const series = this.series.get(keyOf(table, row));
      const turn = series?.turns.get(night);
      // Rows that end within the hour are followed by the longest pause of all.
      const turned = turn && (series?.last?.night !== night || turn.pause === Number.POSITIVE_INFINITY);
      return (turned && idOf(row) >= turn.id && instants[1]) || instants[0];
    });
    if (time === null) throw new BadRow(`It has no ${column}.`);
    return time;
  }

  /** The time in a column that cannot be before `start`. */
  timeAfter(start: Micros, row: Row, column: string): Micros | null {
    return row.time(column, (wall) => {
      const [first, second = first] = this.existing(column, wall);
      return first >= start ? first : second;
    });
  }

  private existing(column: string, wall: Micros): [Micros, ...Micros[]] {
    const [first, ...others] = this.instantsOf(wall);
    if (first !== undefined) return [first, ...others];
    throw new BadRow(`The clocks of ${this.zone} skipped its ${column}. Check the zone.`);
  }
}

const keyOf = (table: string, row: Row): string => `${table} ${row.text('carid')}`;
const idOf = (row: Row): number => Number(row.text('id'));

/** Names the night of a time that came twice. No zone's repeated hour spans noon. */
function nightOf(wall: Micros, instants: Micros[]): number | null {
  return instants.length > 1 ? Math.round(wall / DAY) : null;
}

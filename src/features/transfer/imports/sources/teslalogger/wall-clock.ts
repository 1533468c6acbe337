import { DAY, type Micros } from '../../../../../domain/time.js';
import { instantsIn, JITTER } from '../local-time.js';
import { BadRow, type Row } from '../tables/row.js';

/** The rows of one table, or one car's among them. */
interface Series {
  last: { wall: Micros; night: number | null } | null;
  /** For each night on which the clocks went back, the first row after they did, and the pause before it. */
  turns: Map<number, { id: number; pause: Micros }>;
}

/** Times that step back outweigh any pause. */
const STEP_BACK: Micros = Number.POSITIVE_INFINITY;

/**
 * Turns local times into instants. Ids rise with time, so the clocks went back where a car's times do, or else where
 * those of all cars do. If none do, they went back in the car's longest pause around that hour.
 */
export class WallClock {
  private readonly instantsOf: (wall: Micros) => Micros[];
  private readonly series = new Map<string, Series>();

  constructor(private readonly zone: string) {
    this.instantsOf = instantsIn(zone);
  }

  /** Give it every row of a table, in the order of their ids, before asking for a time. */
  note(table: string, row: Row, wall: Micros): void {
    const night = nightOf(wall, this.instantsOf(wall));
    for (const key of [keyOf(table, row), table]) {
      const series = this.series.get(key) ?? { last: null, turns: new Map() };
      this.series.set(key, series);
      extend(series, row, wall, night);
    }
  }

  /** The time in the column that was noted. In a table that was not, the repeated hour is its first. */
  time(table: string, row: Row, column: string): Micros {
    const time = row.time(column, (wall) => {
      const instants = this.existing(column, wall);
      const night = nightOf(wall, instants);
      if (night === null) return instants[0];
      return (idOf(row) >= this.turnOf(table, row, night) && instants[1]) || instants[0];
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

  /** The id from which the rows of this one's car are after the clocks went back. */
  private turnOf(table: string, row: Row, night: number): number {
    const own = this.series.get(keyOf(table, row));
    const turns = [own, this.series.get(table)].map((series) => series?.turns.get(night));
    // Rows that end within the hour are followed by the longest pause of all.
    const guessed = own?.last?.night === night ? undefined : turns[0];
    return (turns.find((turn) => turn?.pause === STEP_BACK) ?? guessed)?.id ?? Number.POSITIVE_INFINITY;
  }

  private existing(column: string, wall: Micros): [Micros, ...Micros[]] {
    const [first, ...others] = this.instantsOf(wall);
    if (first !== undefined) return [first, ...others];
    throw new BadRow(`The clocks of ${this.zone} skipped its ${column}. Check the zone.`);
  }
}

const keyOf = (table: string, row: Row): string => `${table} ${row.text('carid')}`;
const idOf = (row: Row): number => Number(row.text('id'));

function extend(series: Series, row: Row, wall: Micros, own: number | null): void {
  const { last, turns } = series;
  series.last = { wall, night: own };
  for (const night of [own, last?.night ?? null]) {
    if (night === null) continue;
    const step = last ? wall - last.wall : DAY;
    const pause = step < -JITTER && own === last?.night ? STEP_BACK : step;
    if (pause > (turns.get(night)?.pause ?? Number.NEGATIVE_INFINITY))
      turns.set(night, { id: idOf(row), pause });
  }
}

/** Names the night of a time that came twice. No zone's repeated hour spans noon. */
function nightOf(wall: Micros, instants: Micros[]): number | null {
  return instants.length > 1 ? Math.round(wall / DAY) : null;
}

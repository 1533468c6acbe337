import { HOUR, type Micros, parseTimestamp } from '../../../../../domain/time.js';
import type { RefusedRow } from '../../schema.js';
import { EARLIEST, type SourceBatch } from '../../source.js';

/** As the database prints them. */
export type Cells = (string | null)[];

export interface Rows {
  columns: string[];
  rows: Cells[];
  /** Lines that could not be split into these columns. */
  refusals: RefusedRow[];
}

/** Refuses the row being read. It is no Error, so that a million bad rows cost no stack traces. */
export class BadRow {
  constructor(readonly reason: string) {}
}

export function badValue(column: string, text: string, fault: string): BadRow {
  return new BadRow(`Its ${column}, ${JSON.stringify(text.slice(0, 40))}, ${fault}.`);
}

export function toNumber(column: string, text: string, limit = Number.MAX_VALUE): number {
  const value = text === '' ? Number.NaN : Number(text);
  if (Math.abs(value) <= limit) return value;
  throw badValue(column, text, Number.isNaN(value) ? 'is not a number' : 'is out of range');
}

/** The current row's cells by column name. A column that this version of the logger lacks reads as null. */
export class Row {
  cells: Cells = [];
  private readonly places: Map<string, number>;

  constructor(
    columns: string[],
    private readonly now: Micros,
  ) {
    this.places = new Map(columns.map((name, place) => [name, place]));
  }

  text(column: string): string | null {
    const place = this.places.get(column);
    return place === undefined ? null : (this.cells[place] ?? null);
  }

  number(column: string, limit?: number): number | null {
    const text = this.text(column);
    return text === null ? null : toNumber(column, text, limit);
  }

  /** A time with no zone written, read as UTC. */
  wall(column: string): Micros | null {
    const text = this.text(column);
    if (text === null) return null;
    const time = parseTimestamp(`${text}Z`) ?? parseTimestamp(text) ?? parseTimestamp(`${text}:00`);
    if (time === null) throw badValue(column, text, 'is not a date and time');
    return time;
  }

  /** For a logger that keeps local time, `toInstant` says when its clock showed this. */
  time(column: string, toInstant?: (wall: Micros) => Micros): Micros | null {
    const wall = this.wall(column);
    if (wall === null) return null;
    const [time, text] = [toInstant?.(wall) ?? wall, this.text(column) ?? ''];
    if (time < EARLIEST) throw badValue(column, text, 'is before 2008');
    if (time > this.now + HOUR) throw badValue(column, text, 'is in the future');
    return time;
  }

  needed<Kind extends 'text' | 'number' | 'time'>(
    kind: Kind,
    column: string,
  ): NonNullable<ReturnType<Row[Kind]>> {
    const value = this[kind](column);
    if (value === null) throw new BadRow(`It has no ${column}.`);
    return value as NonNullable<ReturnType<Row[Kind]>>;
  }

  /** What the id in this column points to. */
  parent<T>(column: string, known: ReadonlyMap<string, T>): T {
    const id = this.needed('text', column);
    const parent = known.get(id);
    if (parent === undefined) throw badValue(column, id, 'points to a row that is missing or was refused');
    return parent;
  }

  place(north = 'latitude', east = 'longitude'): { latitude: number; longitude: number } {
    const latitude = this.number(north, 90);
    const longitude = this.number(east, 180);
    if (latitude === null || longitude === null) throw new BadRow('It has no coordinates.');
    return { latitude, longitude };
  }
}

export function thousandfold(row: Row, column: string): number | null {
  const value = row.number(column, 1e7);
  return value === null ? null : Math.round(value * 1e6) / 1e3;
}

export type Tally = Pick<SourceBatch, 'rowsTaken' | 'refusals'>;

/** Gives each row to `take`, and counts it as taken or refused. */
export function takeRows(
  table: string,
  given: Rows,
  now: Micros,
  tally: Tally,
  take: (row: Row) => void,
): void {
  for (const refusal of given.refusals) tally.refusals.push(refusal);
  const row = new Row(given.columns, now);
  for (const cells of given.rows) {
    row.cells = cells;
    try {
      take(row);
      tally.rowsTaken++;
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      const id = row.text('id')?.slice(0, 20);
      tally.refusals.push({ where: id === undefined ? table : `${table}, id ${id}`, reason: error.reason });
    }
  }
}

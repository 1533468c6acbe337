import type { Micros } from '../../../../../domain/time.js';
import type { SourceAddress } from '../../source.js';

// The drives and charges of a logger that keeps them in tables, beside their readings.

export interface Car {
  vin: string;
  name: string | null;
  /** The time of its latest position or charge row. */
  heardAt: Micros;
}

export interface Session {
  car: Car;
  startedAt: Micros;
  /** Null if the logger never closed it. */
  endedAt: Micros | null;
  /** The times of its earliest and latest rows, as they stream by. */
  seen: { first: Micros; last: Micros } | null;
}

export interface Drive extends Session {
  distanceM: number | null;
  startM: number | null;
  endM: number | null;
}

export interface ChargingProcess extends Session {
  addedWh: number | null;
  drawnWh: number | null;
  startLevel: number | null;
  endLevel: number | null;
  cost: number | null;
  firstCounterWh: number | null;
  fast: boolean;
}

export function see(session: Session, ts: Micros): void {
  session.seen ??= { first: ts, last: ts };
  if (ts < session.seen.first) session.seen.first = ts;
  if (ts > session.seen.last) session.seen.last = ts;
}

export function unclosed(logger: string, noun: string, sessions: Session[]): string[] {
  const { length } = sessions.filter(({ endedAt, seen }) => endedAt === null && seen);
  if (length === 0) return [];
  return [
    `${logger} never closed ${length} of its ${noun}. Voltrail's totals include what it left open, and ${logger}'s do not.`,
  ];
}

/** One for every ten metres or so, and the same one whatever the order of the rows. */
export function thinned(addresses: SourceAddress[]): SourceAddress[] {
  const sorted = addresses.toSorted(
    (a, b) => a.latitude - b.latitude || a.longitude - b.longitude || a.label.localeCompare(b.label),
  );
  const spot = ({ latitude, longitude }: SourceAddress): string =>
    `${latitude.toFixed(4)},${longitude.toFixed(4)}`;
  return [...new Map(sorted.map((address) => [spot(address), address])).values()];
}

import pg from 'pg';
import { formatTimestamp, toMicros } from '../../domain/time.js';

const { INT8, NUMERIC, TIMESTAMPTZ, DATE } = pg.types.builtins;

/** PostgreSQL writes `2026-03-02 06:31:00.5+00`; the API writes RFC 3339 in UTC. */
export function toIsoText(text: string): string {
  return formatTimestamp(toMicros(/[+-]\d\d$/.test(text) ? `${text}:00` : text));
}

/** Raw queries give numbers for counts and sums, and text for dates and times. */
export const rawTypes = new pg.TypeOverrides();
rawTypes.setTypeParser(INT8, Number);
rawTypes.setTypeParser(NUMERIC, Number);
rawTypes.setTypeParser(TIMESTAMPTZ, toIsoText);
rawTypes.setTypeParser(DATE, String);

import { ALERT_PREFIX, ERROR_PREFIX, SIGNALS } from '../../../domain/signals/index.js';
import type { ImportReport } from './schema.js';

/** By name. A field `resembles` the known one that differs only in case or punctuation. */
export type UnknownFields = Map<string, ImportReport['unknown_fields'][number]>;

const MOST_NAMED = 100;

function fold(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');
}

const BY_FOLDED_NAME = new Map([...SIGNALS.keys()].map((name) => [fold(name), name]));

/** Unknown fields are stored but make no history, so a misspelt one must not pass in silence. */
export function noteIfUnknown(seen: UnknownFields, field: string): void {
  if (SIGNALS.has(field) || field.startsWith(ALERT_PREFIX) || field.startsWith(ERROR_PREFIX)) return;
  const entry = seen.get(field);
  if (entry) entry.count++;
  else if (seen.size < MOST_NAMED)
    seen.set(field, { field, count: 1, resembles: BY_FOLDED_NAME.get(fold(field)) ?? null });
}

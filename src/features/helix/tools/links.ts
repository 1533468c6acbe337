import { isObject } from '../../../domain/signals/index.js';
import type { Json } from '../../../domain/signals/types.js';

export interface ToolLink {
  kind: 'vehicle' | 'drive' | 'charge' | 'geofence' | 'alert';
  id: number;
  /** In the web app. */
  path: string;
}
type Kind = ToolLink['kind'];

const MAX_LINKS = 20;
const PATHS: Record<Kind, (id: number) => string> = {
  vehicle: (id) => `/vehicles/${id}`,
  drive: (id) => `/drives/${id}`,
  charge: (id) => `/charges/${id}`,
  geofence: () => '/places',
  alert: () => '/alerts',
};
const REFERENCES: [field: string, kind: Kind][] = [
  ['drive_id', 'drive'],
  ['session_id', 'charge'],
  ['vehicle_id', 'vehicle'],
];

function idAt(row: Json, field: string): number | undefined {
  const value = isObject(row) ? row[field] : undefined;
  return typeof value === 'number' ? value : undefined;
}

/** The records in a result, then those that it or the arguments refer to. */
export function linksOf(rowKind: Kind | undefined, args: Json, result: Json): ToolLink[] {
  const rows = Array.isArray(result) ? result : [result];
  const links = new Map<string, ToolLink>();
  const add = (kind: Kind, id: number | undefined): void => {
    if (id !== undefined) links.set(`${kind} ${id}`, { kind, id, path: PATHS[kind](id) });
  };
  if (rowKind) for (const row of rows) add(rowKind, idAt(row, 'id'));
  for (const row of [args, ...rows]) for (const [field, kind] of REFERENCES) add(kind, idAt(row, field));
  return [...links.values()].slice(0, MAX_LINKS);
}

import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { SECTIONS, type Section } from './settings-schema.js';

export type Kind = Section | 'vehicles' | 'groups';

/** What the caller may refer to, by name. A vehicle's name is its VIN. */
export type Names = Record<Kind, Map<string, number>>;

/** Leaves room for a number within the shortest limit on names. */
const STEM = 90;

/** Names need not be unique, so a second "Home" becomes "Home (2)", on export and on import alike. */
function uniqueNames(rows: { id: number; name: string }[]): Map<string, number> {
  const real = new Set(rows.map(({ name }) => name));
  const ids = new Map<string, number>();
  for (const { id, name } of rows) {
    let label = name;
    for (let copy = 2; ids.has(label) || (label !== name && real.has(label)); copy++)
      label = `${name.slice(0, STEM).replace(/\p{Surrogate}$/u, '')} (${copy})`;
    ids.set(label, id);
  }
  return ids;
}

export async function loadNames(sql: Sql, { userId, vehicleIds }: Caller): Promise<Names> {
  const load = async (text: string, value: unknown): Promise<Map<string, number>> =>
    uniqueNames(await sql.query(text, [value]));
  const names: Partial<Names> = {
    vehicles: await load(
      'select id, vin as name from vehicles where $1::int[] is null or id = any($1)',
      vehicleIds && [...vehicleIds],
    ),
    groups: await load(
      `select id, name from vehicle_groups
       where owner_id = $1 or id in (select group_id from shares where user_id = $1) order by owner_id <> $1, id`,
      userId,
    ),
  };
  for (const table of SECTIONS)
    names[table] = await load(`select id, name from ${table} where owner_id = $1 order by id`, userId);
  return names as Names;
}

/** An entry refers to something that is not there. */
export class Dangling extends Error {}

export const NOUNS: Record<Kind, string> = {
  vehicles: 'vehicle',
  groups: 'group',
  geofences: 'geofence',
  channels: 'channel',
  alert_rules: 'alert rule',
  automations: 'automation',
  schedules: 'schedule',
};

export function idOf(names: Names, kind: Kind, name: string): number {
  const id = names[kind].get(name);
  if (id === undefined) throw new Dangling(`You have no ${NOUNS[kind]} "${name}" here`);
  return id;
}

export function nameOf(names: Names, kind: Kind, id: number | null): string {
  for (const [name, known] of names[kind]) if (known === id) return name;
  throw new Dangling(`its ${NOUNS[kind]} is gone`);
}

/** Null, which means all, stays null. Those that are gone drop out. */
export function namesOf(names: Names, kind: Kind, ids: number[] | null): string[] | null {
  return ids && [...names[kind]].filter(([, id]) => ids.includes(id)).map(([name]) => name);
}

import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Sql, Where } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { GroupEntity, ShareEntity } from '../../accounts/index.js';
import { ChannelEntity, DigestEntity } from '../../notify/index.js';
import { GeofenceEntity } from '../../places/index.js';
import { PriceFeedEntity } from '../../prices/index.js';
import { AlertRuleEntity, AutomationEntity } from '../../rules/index.js';
import type { Section } from './settings-schema.js';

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

export function ownedRows<Row extends { id: number; owner_id: number }>(
  sql: Sql,
  entity: EntitySchema<Row>,
  owner_id: number,
): Promise<Row[]> {
  return sql.em().find(entity, { owner_id } as Where<Row>, { orderBy: { id: 'asc' } as object });
}

export async function loadNames(sql: Sql, { userId, vehicleIds }: Caller): Promise<Names> {
  const em = sql.em();
  const vehicles = await em.find(VehicleEntity, vehicleIds ? { id: [...vehicleIds] } : {}, {
    fields: ['vin'],
  });
  const sharedIds = (await em.find(ShareEntity, { user_id: userId })).flatMap(
    (share) => share.group_id ?? [],
  );
  const shared = await em.find(
    GroupEntity,
    { id: sharedIds, owner_id: { $ne: userId } },
    { orderBy: { id: 'asc' } },
  );
  return {
    vehicles: new Map(vehicles.map(({ id, vin }) => [vin, id])),
    groups: uniqueNames([...(await ownedRows(sql, GroupEntity, userId)), ...shared]),
    price_feeds: uniqueNames(await ownedRows(sql, PriceFeedEntity, userId)),
    geofences: uniqueNames(await ownedRows(sql, GeofenceEntity, userId)),
    channels: uniqueNames(await ownedRows(sql, ChannelEntity, userId)),
    alert_rules: uniqueNames(await ownedRows(sql, AlertRuleEntity, userId)),
    automations: uniqueNames(await ownedRows(sql, AutomationEntity, userId)),
    schedules: uniqueNames(await ownedRows(sql, DigestEntity, userId)),
  };
}

/** An entry refers to something that is not there. */
export class Dangling extends Error {}

export const NOUNS: Record<Kind, string> = {
  vehicles: 'vehicle',
  groups: 'group',
  price_feeds: 'price feed',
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

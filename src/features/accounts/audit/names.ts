import { type Call, type Caller, Id, type Resource } from '../../../platform/procedure/index.js';
import { displayName, VehicleEntity } from '../../../signals/index.js';
import { fieldsOf } from '../access/policy.js';
import { vehicleIdOf } from '../access/resources.js';
import { apiKey } from '../api-keys/schema.js';
import type { Needs } from '../needs.js';
import { namesOfRows, recipientOf } from './audit.sql.js';
import type { Names } from './entry.js';

export type NameNeeds = Needs<'db' | 'live' | 'registry'>;

/** Where `Names` has the API key that made the call. No input field can be called this. */
export const CALLING_KEY = '(key)';
export const MOST_NAMES = 10;

export function idsIn(named: unknown): number[] {
  return [named].flat().flatMap((id) => Id.safeParse(id).data ?? []);
}

export async function namesOf(
  { db, live }: NameNeeds,
  { table, owner }: Pick<Resource, 'table' | 'owner'>,
  ids: number[],
): Promise<Map<number, string | null>> {
  if (ids.length === 0) return new Map();
  if (owner !== 'self') return namesOfRows(db, table, ids);
  const cars = await db.em().find(VehicleEntity, { id: ids });
  await live.restore(cars.map(({ id }) => id));
  return new Map(cars.map((car) => [car.id, displayName(car, live.peek(car.id)) ?? car.vin]));
}

/** For a call that the caller is allowed, before it renames or deletes what it names. Null for reads and signals. */
export async function namesIn(needs: NameNeeds, call: Call, { key }: Caller): Promise<Names | null> {
  if (call.type !== 'mutation' || call.meta.access.action === 'ingest') return null;
  const fields = fieldsOf(call);
  const names: Names = {};
  const note = async (field: string, resource: Resource, given: unknown): Promise<void> => {
    const byVin = resource.owner === 'self' && typeof given === 'string';
    const ids = idsIn(byVin ? await vehicleIdOf(needs, given) : given).slice(0, MOST_NAMES);
    const found = await namesOf(needs, resource, ids);
    if (ids.length > 0) names[field] = ids.map((id) => found.get(id) ?? null);
  };
  // A filter may name what is not the caller's.
  for (const resource of call.meta.access.resources)
    if (!resource.filter) await note(resource.param, resource, fields[resource.param]);
  await note(CALLING_KEY, apiKey, key?.id);
  const [share] = call.meta.audited?.includes('share_id') ? idsIn(fields.share_id) : [];
  if (share) {
    // Only what was named above has been checked to be the caller's.
    const checked = (field: string) => (field in names ? idsIn(fields[field])[0] : undefined);
    const of = { vehicleId: checked('vehicle_id'), groupId: checked('group_id') };
    names.share_id = [await recipientOf(needs.db, share, of)];
  }
  return names;
}

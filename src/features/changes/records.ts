import { groupBy } from '../../domain/group-by.js';
import { recordsById, tripsById } from '../history/index.js';
import { GeofenceEntity, toGeofence } from '../places/index.js';
import { AlertEntity } from '../rules/index.js';
import type { ChangeRow } from './changes.sql.js';
import type { Needs } from './needs.js';
import { RecordChange, type RecordType } from './schema.js';
import { type Levels, levelIn } from './scopes.js';

type Loader = (
  needs: Needs<'db' | 'fleet'>,
  ids: number[],
  levels: Levels,
) => Promise<({ id: number | null } | undefined)[]>;

const LOADERS: Record<RecordType, Loader> = {
  vehicle: async ({ fleet }, id, levels) =>
    (await fleet.find({ id })).map((car) => ({ ...car, level: levelIn(levels, car.id) })),
  drive: ({ db }, ids) => recordsById(db, 'drive', ids),
  charge: ({ db }, ids) => recordsById(db, 'charge', ids),
  gap: ({ db }, ids) => recordsById(db, 'gap', ids),
  state: ({ db }, ids) => recordsById(db, 'state', ids),
  trip: ({ db }, ids) => tripsById(db, ids),
  alert: ({ db }, id) => db.em().find(AlertEntity, { id }),
  geofence: async ({ db }, id) => (await db.em().find(GeofenceEntity, { id })).map(toGeofence),
};

/** Each change with its record as it stands now, which is never older than the change. */
export async function withRecords(
  needs: Needs<'db' | 'fleet'>,
  rows: (ChangeRow & { cursor: string })[],
  levels: Levels,
): Promise<RecordChange[]> {
  const held = rows.filter(
    (row) => !row.gone_at && (row.vehicle_id === 0 || levelIn(levels, row.vehicle_id)),
  );
  const records = new Map<ChangeRow, object | undefined>();
  for (const [type, some] of groupBy(held, (row) => row.type)) {
    const ids = some.map(({ record_id }) => record_id);
    const byId = new Map((await LOADERS[type](needs, ids, levels)).map((record) => [record?.id, record]));
    for (const row of some) records.set(row, byId.get(row.record_id));
  }
  return rows.map((row) =>
    RecordChange.parse({
      cursor: row.cursor,
      type: row.type,
      id: row.record_id,
      vehicle_id: row.vehicle_id || null,
      record: records.get(row) ?? null,
    }),
  );
}

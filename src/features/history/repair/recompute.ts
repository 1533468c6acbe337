import type { EntitySchema } from '@mikro-orm/postgresql';
import { badRequest } from '../../../domain/errors.js';
import { type Interval, matchByOverlap } from '../../../domain/overlap.js';
import { EDITABLE_KINDS, type Editable } from '../../../domain/repair/index.js';
import { type Period, periodInMicros } from '../../../platform/procedure/index.js';
import { markDirty } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { ENTITIES } from '../records/rows.sql.js';
import { type Stored, selectRecords, summarise } from '../records/stored.js';
import { computeHistories, type History } from '../timeline/compute.js';
import { rulesFrom } from '../timeline/rules.js';
import type { Recomputation } from './schemas.js';

type Differences = Omit<Recomputation, 'preview'>;

function spanned<T extends Editable>(records: T[], kind: string): (Interval & { record: T })[] {
  return records
    .filter((record) => record.kind === kind)
    .map((record) => ({ record, start: record.started_at, end: record.ended_at ?? Infinity }));
}

function compare(vehicle_id: number, stored: Stored[], computed: Editable[]): Differences {
  const result: Differences = { added: [], changed: [], removed: [] };
  for (const kind of EDITABLE_KINDS) {
    const news = spanned(computed, kind);
    const { inherits, dropped } = matchByOverlap(spanned(stored, kind), news);
    for (const { record } of dropped.keys()) result.removed.push(summarise(record));
    for (const next of news) {
      const old = inherits.get(next)?.record;
      const after = summarise({ ...next.record, vehicle_id, id: old?.id ?? null });
      const was = new Map(Object.entries(old ?? {}));
      const fields = Object.entries(next.record).flatMap(([field, value]) =>
        was.get(field) === value ? [] : [field],
      );
      if (!old) result.added.push(after);
      else if (fields.length > 0) result.changed.push({ before: summarise(old), after, fields });
    }
  }
  return result;
}

export async function recompute(
  needs: Needs<'db' | 'config' | 'clock' | 'signalLog' | 'worker'>,
  { vehicle_id: vehicleId, preview, ...range }: Period & { vehicle_id: number; preview: boolean },
): Promise<Recomputation> {
  const { db, config, clock, worker } = needs;
  const { from = 0, to = Number.MAX_SAFE_INTEGER } = periodInMicros(range);
  if (to <= from) throw badRequest('from must be before to.');
  const pass = { vehicleId, dirtyFrom: from, dirtyTo: to, now: clock.now(), signal: undefined };
  const [{ stretch, records }] = (await computeHistories(needs, rulesFrom(config), [pass])) as [History];
  const settled = { settled_at: { $gte: stretch.from, $lt: stretch.to ?? Number.MAX_SAFE_INTEGER } };
  const $or = stretch.to === null ? [settled, { settled_at: null }] : [settled];
  const stored = await selectRecords(db, EDITABLE_KINDS, { vehicle_id: vehicleId, $or });
  const differences = compare(
    vehicleId,
    stored,
    records.flatMap(({ record }) => (record.kind === 'state' ? [] : [record])),
  );
  if (preview) return { preview, ...differences };

  // A pass skips a row whose digest is right, whatever has happened to its columns.
  for (const kind of EDITABLE_KINDS) {
    const id = differences.changed.flatMap(({ before }) => (before.kind === kind ? [before.id] : []));
    await db.em().nativeUpdate(ENTITIES[kind] as EntitySchema, { vehicle_id: vehicleId, id }, { digest: '' });
  }
  await markDirty(db, [vehicleId], from, to);
  await worker.drain([vehicleId]);
  return { preview, ...differences };
}

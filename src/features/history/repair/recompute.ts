import { badRequest } from '../../../domain/errors.js';
import { type Interval, matchByOverlap } from '../../../domain/overlap.js';
import { EDITABLE_KINDS, type Editable } from '../../../domain/repair/index.js';
import { type Period, periodInMicros } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { markDirty } from '../../../signals/index.js';
import { computeHistory } from '../timeline/compute.js';
import { rulesFrom } from '../timeline/rules.js';
import { TABLES } from '../timeline/schema.js';
import { type Stored, selectRecords, summarise } from './records.js';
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
  services: Services,
  { vehicle_id: vehicleId, preview, ...range }: Period & { vehicle_id: number; preview: boolean },
): Promise<Recomputation> {
  const { db, config, clock, worker } = services;
  const { from = 0, to = Number.MAX_SAFE_INTEGER } = periodInMicros(range);
  if (to <= from) throw badRequest('from must be before to.');
  const pass = { vehicleId, dirtyFrom: from, dirtyTo: to, now: clock.now(), signal: undefined };
  const { stretch, records } = await computeHistory(services, rulesFrom(config), pass);
  const stored = await selectRecords(
    db,
    EDITABLE_KINDS,
    'vehicle_id = $1 and ((settled_at >= $2 and settled_at < $3) or (settled_at is null and $4))',
    [vehicleId, stretch.from, stretch.to ?? Number.MAX_SAFE_INTEGER, stretch.to === null],
  );
  const differences = compare(
    vehicleId,
    stored,
    records.flatMap(({ record }) => (record.kind === 'state' ? [] : [record])),
  );
  if (preview) return { preview, ...differences };

  // A pass skips a row whose digest is right, whatever has happened to its columns.
  for (const kind of EDITABLE_KINDS) {
    const ids = differences.changed
      .filter(({ before }) => before.kind === kind)
      .map(({ before }) => before.id);
    await db.query(`update ${TABLES[kind]} set digest = '' where vehicle_id = $1 and id = any($2)`, [
      vehicleId,
      ids,
    ]);
  }
  await markDirty(db, [vehicleId], from, to);
  await worker.drain([vehicleId]);
  return { preview, ...differences };
}

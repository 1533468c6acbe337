import { isDeepStrictEqual } from 'node:util';
import { defineError } from '../../../domain/errors.js';
import { applyEdits, EDITABLE_KINDS, type Edit } from '../../../domain/repair/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import { holdLock, type RowOf, type Sql, type Where } from '../../../platform/database/index.js';
import {
  findPage,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { markDirty } from '../../../signals/index.js';
import { EditEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Kind } from '../records/rows.sql.js';
import { recordsBetween, type Stored, selectRecords, summarise } from '../records/stored.js';
import { RECORDS, timelineEdit } from '../resources.js';
import { surveyorOf } from '../timeline/edits.js';
import { retainedFrom } from '../timeline/retention.js';
import { mergeWarnings } from './merge-warnings.js';
import { merging, type Planner, staleRecord } from './plans.js';
import type { ClosePreview, EditResult, MergePreview, RecordSummary, TimelineEdit } from './schemas.js';

export type EditNeeds = Needs<'db' | 'clock' | 'signalLog' | 'worker'>;
type EditRow = RowOf<typeof EditEntity>;

const laterEdit = defineError('repair_later_edit', 409, 'A later edit builds on this one. Undo that first.');
const signalsExpired = defineError(
  'repair_signals_expired',
  409,
  'Retention has deleted the signals of that time, so its history is final.',
);

const IDENTITY = ['kind', 'action', 'from_ts', 'to_ts', 'at_ts', 'corrections'] as const;

/** One change to a vehicle's edits at a time. Ids are below 2^31. */
const lockEdits = (tx: Sql, vehicleId: number): Promise<void> => holdLock(tx, 0xed17 * 2 ** 31 + vehicleId);

function overlapping(vehicle_id: number, { from_ts, to_ts }: Edit): Where<EditRow> & object {
  return { vehicle_id, $or: [{ from_ts }, { from_ts: { $lt: to_ts }, to_ts: { $gt: from_ts } }] };
}

function present(edit: Omit<EditRow, 'originals' | 'merged'>): TimelineEdit {
  const { from_ts, to_ts, at_ts, corrections } = edit;
  const { started_at, ended_at } = corrections;
  return {
    ...edit,
    started_at: formatTimestamp(from_ts),
    ended_at: formatTimestamp(to_ts),
    at: at_ts === null ? null : formatTimestamp(at_ts),
    corrections: {
      ...corrections,
      ...(started_at && { started_at: formatTimestamp(started_at) }),
      ...(ended_at && { ended_at: formatTimestamp(ended_at) }),
    },
  };
}

async function findRecord(sql: Sql, kind: Kind, id: number): Promise<Stored> {
  return (await selectRecords(sql, [kind], { id }))[0] ?? RECORDS[kind].missing();
}

/** Has the history up to date before and after the change. */
async function changeEdits(
  { db, worker }: EditNeeds,
  vehicleId: number,
  change: (tx: Sql) => Promise<EditRow>,
): Promise<EditResult> {
  await worker.drain([vehicleId]);
  const edit = await db.transaction(async (tx) => {
    await lockEdits(tx, vehicleId);
    const changed = await change(tx);
    await markDirty(tx, [vehicleId], changed.from_ts, changed.to_ts);
    if (changed.from_ts < (await retainedFrom(tx, vehicleId))) throw signalsExpired();
    return changed;
  });
  await worker.drain([vehicleId]);
  const records = await recordsBetween(db, EDITABLE_KINDS, vehicleId, edit.from_ts, edit.to_ts);
  const current = await db.em().findOne(EditEntity, edit.id);
  return { edit: present(current ?? edit), records: records.map(summarise) };
}

function toOriginal({ kind, ...record }: Stored): EditRow['originals'][number] {
  const ended_at = record.ended_at === null ? null : formatTimestamp(record.ended_at);
  const visit = 'plugged_in_at' in record &&
    record.plugged_in_at && { plugged_in_at: formatTimestamp(record.plugged_in_at) };
  return { kind, row: { ...record, ...visit, started_at: formatTimestamp(record.started_at), ended_at } };
}

export async function makeEdit(
  needs: EditNeeds,
  { kind, id, reason }: { kind: Kind; id: number; reason?: string | undefined },
  planner: Planner,
): Promise<EditResult> {
  const { vehicle_id } = await findRecord(needs.db, kind, id);
  return changeEdits(needs, vehicle_id, async (tx) => {
    const now = needs.clock.now();
    const { edit, removes } = await planner(tx, await findRecord(tx, kind, id), now);
    if (await tx.em().count(EditEntity, { ...overlapping(vehicle_id, edit), status: { $ne: 'applied' } }))
      throw staleRecord(`Another edit is just changing this ${kind}. Load it again.`);
    const originals = removes.map(toOriginal);
    return tx.insert(EditEntity, {
      ...edit,
      vehicle_id,
      reason,
      originals,
      created_at: formatTimestamp(now),
    });
  });
}

/** Adds those of another install's edits that the vehicle lacks. Its next pass applies them. */
export async function addEdits(
  tx: Sql,
  vehicle_id: number,
  edits: (Edit & Pick<EditRow, 'reason' | 'created_at' | 'originals'>)[],
): Promise<void> {
  await lockEdits(tx, vehicle_id);
  // Read before any is added, since a value may have been corrected back to an earlier correction.
  const known = await tx.em().find(EditEntity, { vehicle_id });
  for (const edit of edits) {
    if (known.some((one) => IDENTITY.every((name) => isDeepStrictEqual(one[name], edit[name])))) continue;
    await tx.insert(EditEntity, { ...edit, vehicle_id });
    await markDirty(tx, [vehicle_id], edit.from_ts, edit.to_ts);
  }
}

/** What the edit would make of these records. Those of the given kind get the given id. */
async function outcomeOf(
  { signalLog }: EditNeeds,
  { kind, id, vehicle_id }: Pick<RecordSummary, 'kind' | 'id' | 'vehicle_id'>,
  records: Stored[],
  edit: Edit,
): Promise<RecordSummary[]> {
  const before = records.map((record) => ({ record, settledAt: null }));
  const entries = await applyEdits(before, [edit], surveyorOf(signalLog, vehicle_id));
  return entries.flatMap(({ record }) =>
    record.kind === 'state'
      ? []
      : [summarise({ ...record, vehicle_id, id: record.kind === kind ? id : null })],
  );
}

export async function previewEdit(
  needs: EditNeeds,
  kind: Kind,
  id: number,
  planner: Planner,
): Promise<ClosePreview> {
  const stored = await findRecord(needs.db, kind, id);
  const { edit } = await planner(needs.db, stored, needs.clock.now());
  return { before: summarise(stored), after: await outcomeOf(needs, stored, [stored], edit) };
}

export async function previewMerge(
  needs: EditNeeds,
  kind: Kind,
  id: number,
  withId: number | undefined,
): Promise<MergePreview> {
  const stored = await findRecord(needs.db, kind, id);
  const { edit, removes } = await merging(withId)(needs.db, stored, needs.clock.now());
  return {
    before: removes.map(summarise),
    after: await outcomeOf(needs, { ...stored, id: null }, removes, edit),
    warnings: await mergeWarnings(needs.db, removes),
  };
}

export async function undoEdit(needs: EditNeeds, id: number): Promise<EditResult> {
  const edit = (await needs.db.em().findOne(EditEntity, id)) ?? timelineEdit.missing();
  return changeEdits(needs, edit.vehicle_id, async (tx) => {
    // Charges and drives are edited apart, but drives and gaps turn into each other.
    const kind = EDITABLE_KINDS.filter((one) => (one === 'charge') === (edit.kind === 'charge'));
    const where = { ...overlapping(edit.vehicle_id, edit), id: { $gt: id }, kind };
    const later = await tx.em().findOne(EditEntity, where, { orderBy: { id: 'desc' } });
    if (later) throw laterEdit(`The edit ${later.id} (${later.action}) builds on this one. Undo that first.`);
    return (await tx.update(EditEntity, { id }, { status: 'undoing' }))[0] ?? timelineEdit.missing();
  });
}

const NEWEST = listOrder('edits', { id: 'int desc' });

export async function listEdits(
  ctx: PageContext,
  db: Sql,
  vehicleIds: number[],
  page: PageInput & Period,
): Promise<TimelineEdit[]> {
  const where = { vehicle_id: vehicleIds, created_at: within(page) };
  const edits = await findPage(ctx, NEWEST, page, {
    db,
    entity: EditEntity,
    where,
    exclude: ['originals', 'merged'],
  });
  return edits.map(present);
}

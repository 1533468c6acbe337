import { applyEdits, EDITABLE_KINDS } from '../../../domain/repair/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import { markDirty } from '../../../signals/index.js';
import { type StoredEdit, surveyorOf } from '../timeline/edits.js';
import { retainedFrom } from '../timeline/retention.js';
import { TABLES } from '../timeline/schema.js';
import { laterEdit, signalsExpired, staleRecord } from './errors.js';
import type { Planner } from './plans.js';
import { type Kind, recordsBetween, type Stored, selectRecords, summarise } from './records.js';
import { RECORDS, timelineEdit } from './resources.js';
import type { ClosePreview, EditResult, TimelineEdit } from './schemas.js';

type EditRow = StoredEdit & Pick<TimelineEdit, 'vehicle_id' | 'reason' | 'created_at'>;

const COLUMNS =
  'id, vehicle_id, kind, action, from_ts, to_ts, at_ts, corrections, reason, status, created_at';
const OVERLAPS = 'vehicle_id = $1 and (from_ts = $2 or (from_ts < $3 and to_ts > $2))';

function present({ from_ts, to_ts, at_ts, corrections, ...edit }: EditRow): TimelineEdit {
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
  return (await selectRecords(sql, [kind], 'id = $1', [id]))[0] ?? RECORDS[kind].missing();
}

async function findEdit(sql: Sql, id: number): Promise<EditRow | undefined> {
  return (await sql.query<EditRow>(`select ${COLUMNS} from timeline_edits where id = $1`, [id]))[0];
}

/** Has the history up to date, and then runs one change to a vehicle's edits at a time. */
async function changeEdits(
  { db, worker }: Services,
  vehicleId: number,
  change: (tx: Sql) => Promise<EditRow>,
): Promise<EditResult> {
  await worker.drain([vehicleId]);
  const edit = await db.transaction(async (tx) => {
    await tx.query(`select pg_advisory_xact_lock(hashtext('timeline_edits'), $1)`, [vehicleId]);
    const changed = await change(tx);
    await markDirty(tx, [vehicleId], changed.from_ts, changed.to_ts);
    if (changed.from_ts < (await retainedFrom(tx, vehicleId))) throw signalsExpired();
    return changed;
  });
  await worker.drain([vehicleId]);
  const records = await recordsBetween(db, EDITABLE_KINDS, vehicleId, edit.from_ts, edit.to_ts);
  return { edit: present((await findEdit(db, edit.id)) ?? edit), records: records.map(summarise) };
}

async function wholeRows(tx: Sql, records: Stored[]): Promise<object[]> {
  const rows: object[] = [];
  for (const { kind, id } of records) {
    rows.push(
      ...(await tx.query<object>(
        `select $2::text as kind, to_jsonb(record) as row from ${TABLES[kind]} record where id = $1`,
        [id, kind],
      )),
    );
  }
  return rows;
}

export async function makeEdit(
  services: Services,
  { kind, id, reason }: { kind: Kind; id: number; reason?: string | undefined },
  planner: Planner,
): Promise<EditResult> {
  const { vehicle_id } = await findRecord(services.db, kind, id);
  return changeEdits(services, vehicle_id, async (tx) => {
    const now = services.clock.now();
    const { edit, removes } = await planner(tx, await findRecord(tx, kind, id), now);
    const span = [vehicle_id, edit.from_ts, edit.to_ts];
    const waiting = await tx.query(
      `select id from timeline_edits where ${OVERLAPS} and status <> 'applied'`,
      span,
    );
    if (waiting.length > 0) throw staleRecord(`Another edit is just changing this ${kind}. Load it again.`);
    const [made] = await tx.query<EditRow>(
      `insert into timeline_edits (vehicle_id, from_ts, to_ts, kind, action, at_ts, corrections, reason, created_at, originals)
       values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) returning ${COLUMNS}`,
      [
        ...span,
        kind,
        edit.action,
        edit.at_ts,
        JSON.stringify(edit.corrections),
        reason ?? null,
        formatTimestamp(now),
        JSON.stringify(await wholeRows(tx, removes)),
      ],
    );
    return made ?? timelineEdit.missing();
  });
}

export async function previewEdit(
  { db, clock, signalLog }: Services,
  kind: Kind,
  id: number,
  planner: Planner,
): Promise<ClosePreview> {
  const stored = await findRecord(db, kind, id);
  const { vehicle_id } = stored;
  const { edit } = await planner(db, stored, clock.now());
  const entries = await applyEdits(
    [{ record: stored, settledAt: null }],
    [edit],
    surveyorOf(signalLog, vehicle_id),
  );
  const after = entries.flatMap(({ record }) =>
    record.kind === 'state'
      ? []
      : [summarise({ ...record, vehicle_id, id: record.kind === kind ? id : null })],
  );
  return { before: summarise(stored), after };
}

export async function undoEdit(services: Services, id: number): Promise<EditResult> {
  const edit = (await findEdit(services.db, id)) ?? timelineEdit.missing();
  return changeEdits(services, edit.vehicle_id, async (tx) => {
    // Charges and drives are edited apart, but drives and gaps turn into each other.
    const [later] = await tx.query<{ id: number; action: string }>(
      `select id, action from timeline_edits where ${OVERLAPS} and id > $4 and (kind = 'charge') = $5 order by id desc limit 1`,
      [edit.vehicle_id, edit.from_ts, edit.to_ts, id, edit.kind === 'charge'],
    );
    if (later) throw laterEdit(`The edit ${later.id} (${later.action}) builds on this one. Undo that first.`);
    const [undoing] = await tx.query<EditRow>(
      `update timeline_edits set status = 'undoing' where id = $1 returning ${COLUMNS}`,
      [id],
    );
    return undoing ?? timelineEdit.missing();
  });
}

export async function listEdits(
  sql: Sql,
  vehicleIds: number[],
  { limit, offset }: { limit: number; offset: number },
): Promise<TimelineEdit[]> {
  const rows = await sql.query<EditRow>(
    `select ${COLUMNS} from timeline_edits where vehicle_id = any($1) order by id desc limit $2 offset $3`,
    [vehicleIds, limit, offset],
  );
  return rows.map(present);
}

import { badRequest, defineError } from '../../../domain/errors.js';
import { type Corrections, type Edit, lastSign } from '../../../domain/repair/index.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { recordsBetween, type Stored, selectRecords } from '../records/stored.js';
import type { CloseInput } from './schemas.js';

export const staleRecord = defineError(
  'repair_stale',
  409,
  'The record has changed since you read it. Load it again.',
);
const recordOpen = defineError('repair_record_open', 409, 'The record is still open. Close it first.');
const recordInTheWay = defineError('repair_overlap', 409, 'Another record lies in that time.');

interface Plan {
  edit: Edit;
  /** The rows that the edit makes disappear, which undo puts back. */
  removes: Stored[];
}

/** Checks a request against the stored history, and words it as an edit. */
export type Planner = (sql: Sql, record: Stored, now: Micros) => Promise<Plan>;

interface Times {
  started_at?: string | undefined;
  ended_at?: string | undefined;
}

function plan(
  record: Stored,
  action: Edit['action'],
  rest: Partial<Edit> = {},
  removes: Stored[] = [],
): Plan {
  const span = { from_ts: record.started_at, to_ts: lastSign(record) };
  return { edit: { kind: record.kind, action, ...span, at_ts: null, corrections: {}, ...rest }, removes };
}

function assertEnded({ kind, id, ended_at }: Stored): void {
  if (ended_at === null) throw recordOpen(`The ${kind} ${id} is still open. Close it first.`);
}

function describeSpan(record: Stored): string {
  return `${formatTimestamp(record.started_at)} to ${formatTimestamp(lastSign(record))}`;
}

function inMicros({ started_at, ended_at }: Times): Corrections {
  return {
    ...(started_at && { started_at: toMicros(started_at) }),
    ...(ended_at && { ended_at: toMicros(ended_at) }),
  };
}

/** The time that a record covers before and after it gets these ends, which must be free. */
async function claimTime(
  sql: Sql,
  record: Stored,
  start: Micros,
  end: Micros,
  now: Micros,
): Promise<Partial<Edit>> {
  const until = lastSign(record);
  if (end <= start) throw badRequest(`ended_at must be after the start, ${formatTimestamp(start)}.`);
  if (end > Math.max(now, until)) throw badRequest('ended_at must not be in the future.');
  for (const [from, to] of [
    [start, record.started_at],
    [until, end],
  ] as const) {
    const found =
      from < to ? await recordsBetween(sql, ['drive', 'charge'], record.vehicle_id, from, to) : [];
    const other = found.find(({ kind, id }) => kind !== record.kind || id !== record.id);
    if (other)
      throw recordInTheWay(`The ${other.kind} ${other.id} (${describeSpan(other)}) lies in that time.`);
  }
  return { from_ts: Math.min(start, record.started_at), to_ts: Math.max(end, until) };
}

export const hiding: Planner = async (_sql, record) => {
  assertEnded(record);
  return plan(record, 'hide', {}, [record]);
};

export function splitting(at: Micros): Planner {
  return async (_sql, record) => {
    assertEnded(record);
    if (at <= record.started_at || at >= lastSign(record)) {
      throw badRequest(`at must lie inside the ${record.kind}, which runs from ${describeSpan(record)}.`);
    }
    return plan(record, 'split', { at_ts: at });
  };
}

export function closing({ ended_at, expected_stored_ended_at: expected }: CloseInput): Planner {
  return async (sql, record, now) => {
    if (expected !== undefined && (expected ? toMicros(expected) : null) !== record.ended_at) {
      const stored = record.ended_at === null ? 'is open' : `ends at ${formatTimestamp(record.ended_at)}`;
      throw staleRecord(`The ${record.kind} ${stored}, which is not what you expected. Load it again.`);
    }
    const at = ended_at ? toMicros(ended_at) : lastSign(record);
    if (at === record.ended_at)
      throw badRequest(`The ${record.kind} already ends then. Give another ended_at.`);
    return plan(record, 'close', {
      ...(await claimTime(sql, record, record.started_at, at, now)),
      at_ts: at,
    });
  };
}

export function correcting({ started_at, ended_at, ...measures }: Times): Planner {
  return async (sql, record, now) => {
    assertEnded(record);
    const corrections: Corrections = { ...measures, ...inMicros({ started_at, ended_at }) };
    if (Object.values(corrections).every((value) => value === undefined)) {
      throw badRequest('Give at least one value to correct.');
    }
    const [start, end] = [
      corrections.started_at ?? record.started_at,
      corrections.ended_at ?? lastSign(record),
    ];
    const span = started_at || ended_at ? await claimTime(sql, record, start, end, now) : {};
    return plan(record, 'correct', { ...span, corrections });
  };
}

export function merging(withId: number | undefined): Planner {
  return async (sql, record) => {
    const { kind, vehicle_id } = record;
    const wanted = withId
      ? { id: { $eq: withId, $ne: record.id } }
      : { started_at: { $gt: formatTimestamp(record.started_at) } };
    const [other] = await selectRecords(sql, [kind], { vehicle_id, ...wanted }, 1);
    if (!other) {
      throw badRequest(
        withId ? `with_id must name another ${kind} of the same vehicle.` : `No ${kind} follows this one.`,
      );
    }
    const from_ts = Math.min(record.started_at, other.started_at);
    const to_ts = Math.max(lastSign(record), lastSign(other));
    for (const end of [record, other]) assertEnded(end);
    const kinds = ['drive', kind === 'drive' ? 'gap' : 'charge'] as const;
    const inside = await recordsBetween(sql, kinds, vehicle_id, from_ts, to_ts);
    const drive = kind === 'charge' && inside.find((one) => one.kind === 'drive');
    if (drive)
      throw recordInTheWay(`The drive ${drive.id} (${describeSpan(drive)}) lies between the charges.`);
    return plan(record, 'merge', { from_ts, to_ts }, inside);
  };
}

export function turningIntoDrive(times: Times): Planner {
  return async (_sql, gap) => {
    const corrections = inMicros(times);
    const [start, end] = [corrections.started_at ?? gap.started_at, corrections.ended_at ?? lastSign(gap)];
    if (start < gap.started_at || end > lastSign(gap) || end <= start) {
      throw badRequest(
        `started_at and ended_at must lie in this order within the gap, ${describeSpan(gap)}.`,
      );
    }
    return plan(gap, 'to_drive', { corrections }, [gap]);
  };
}

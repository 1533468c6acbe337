import type { Micros } from '../time.js';
import type { GapRecord, TimelineRecord } from '../timeline/index.js';
import type { Edit, Editable, Session } from './edit.js';
import { merge } from './merge.js';
import { corrected, driveFor, gapsFor, lastSign, retimed } from './reshape.js';
import { split } from './split.js';
import type { Surveyor } from './survey.js';
import { reopenVisits } from './visits.js';

/** `settledAt` is null for a record that later samples may still change. */
export interface Entry {
  record: TimelineRecord;
  settledAt: Micros | null;
}

interface Replacement {
  taken: Editable[];
  given: Editable[];
}

const NOTHING: Replacement = { taken: [], given: [] };

function overlap(record: Editable, { from_ts, to_ts }: Edit): Micros {
  return Math.min(lastSign(record), to_ts) - Math.max(record.started_at, from_ts);
}

function touches(record: TimelineRecord, edit: Edit): record is Editable {
  return record.kind !== 'state' && (overlap(record, edit) > 0 || record.started_at === edit.from_ts);
}

async function close(record: Session, at: Micros, surveyOf: Surveyor): Promise<Editable[]> {
  if (at <= record.started_at) return [record];
  if (at >= lastSign(record)) return [retimed({ ...record, ended_at: at })];
  const [kept, rest] = await split(record, at, surveyOf);
  return [kept, ...gapsFor(rest)];
}

async function mergeWithGaps(
  sessions: Session[],
  gaps: GapRecord[],
  surveyOf: Surveyor,
): Promise<Replacement> {
  const [first, last] = [sessions[0], sessions.at(-1)];
  if (!first || !last) return NOTHING;
  const between = gaps.filter(
    (gap) => first.kind === 'drive' && gap.started_at >= first.started_at && gap.ended_at <= lastSign(last),
  );
  const parts = [...sessions];
  for (const gap of between) parts.push(driveFor(gap, await surveyOf(gap.started_at, gap.ended_at)));
  return {
    taken: [...sessions, ...between],
    given: [merge(parts.sort((a, b) => a.started_at - b.started_at))],
  };
}

/** Late data and new rules move records, so an edit takes those that now cover its time. */
async function replacement(touched: Editable[], edit: Edit, surveyOf: Surveyor): Promise<Replacement> {
  const gaps = touched.filter((record) => record.kind === 'gap');
  const sessions = touched.filter((record) => record.kind !== 'gap').filter(({ kind }) => kind === edit.kind);
  const closest = <T extends Editable>(records: T[]): T | undefined =>
    records.toSorted((a, b) => overlap(b, edit) - overlap(a, edit))[0];

  if (edit.action === 'to_drive') {
    const gap = closest(gaps);
    if (!gap) return NOTHING;
    return {
      taken: [gap],
      given: [driveFor(gap, await surveyOf(gap.started_at, gap.ended_at), edit.corrections)],
    };
  }
  const record = closest(sessions);
  if (!record) return NOTHING;
  const at = edit.at_ts ?? edit.to_ts;
  const around = sessions.find((one) => one.started_at < at && at < lastSign(one));
  switch (edit.action) {
    case 'merge':
      return mergeWithGaps(sessions, gaps, surveyOf);
    case 'split':
      return around ? { taken: [around], given: await split(around, at, surveyOf) } : NOTHING;
    case 'close': {
      const last = sessions.findLast((one) => one.started_at < at);
      return last ? { taken: [last], given: await close(last, at, surveyOf) } : NOTHING;
    }
    case 'correct': {
      // Corrected times must not reach into a record that late data has revealed.
      const { started_at: _, ended_at: __, ...measures } = edit.corrections;
      return {
        taken: [record],
        given: [corrected(record, sessions.length > 1 ? measures : edit.corrections)],
      };
    }
    case 'hide': {
      const taken = sessions.filter(
        (one) => one === record || 2 * overlap(one, edit) > lastSign(one) - one.started_at,
      );
      return { taken, given: taken.flatMap(gapsFor) };
    }
  }
}

/** The history after the edits, in their order. An edit whose records are gone does nothing. */
export async function applyEdits(
  entries: Entry[],
  edits: readonly Edit[],
  surveyOf: Surveyor,
): Promise<Entry[]> {
  let history = entries;
  for (const edit of edits) {
    const touched = history.flatMap(({ record }) => (touches(record, edit) ? [record] : []));
    touched.sort((a, b) => a.started_at - b.started_at);
    const { taken, given } = await replacement(touched, edit, surveyOf);
    if (taken.length === 0) continue;
    const gone = new Set<TimelineRecord>(taken);
    const settled = history
      .filter(({ record }) => gone.has(record))
      .map((entry) => entry.settledAt ?? Infinity);
    const settledAt = settled.includes(Infinity) ? null : Math.max(...settled);
    history = [
      ...history.filter(({ record }) => !gone.has(record)),
      ...given.map((record) => ({ record, settledAt })),
    ];
    history = reopenVisits(history, taken);
  }
  return history;
}

import { readFileSync } from 'node:fs';
import { decodeEntry, Refusal, type Sample, type SignalValue } from '../../../src/domain/signals/index.js';
import { DAY, formatTimestamp, type Micros, SECOND, toMicros } from '../../../src/domain/time.js';
import { advance, initialState, project, type TimelineRecord } from '../../../src/domain/timeline/index.js';
import { type Case, expectHistory } from '../../support/expected.js';
import { DEFAULT_THRESHOLDS } from './thresholds.js';

const START = toMicros('2026-01-05T10:00:00Z');

/** The time this many seconds into a script. */
export const at = (seconds: number): Micros => START + seconds * SECOND;

export type Line = [seconds: number, values: Record<string, SignalValue>];

export function script(lines: Line[]): Sample[] {
  return lines
    .flatMap(([seconds, values]) =>
      Object.entries(values).map(([field, value]) => ({ field, value, ts: at(seconds) })),
    )
    .sort((a, b) => a.ts - b.ts);
}

function byKind(records: TimelineRecord[]) {
  const inOrder = records.toSorted((a, b) => a.started_at - b.started_at);
  return {
    drives: inOrder.filter((record) => record.kind === 'drive'),
    charges: inOrder.filter((record) => record.kind === 'charge'),
    gaps: inOrder.filter((record) => record.kind === 'gap'),
    states: inOrder.filter((record) => record.kind === 'state'),
  };
}

/** The whole history at `now`, by default long after the last sample. */
export function historyOf(samples: Sample[], now?: Micros, thresholds = DEFAULT_THRESHOLDS) {
  const { state, settled } = advance(initialState(), samples, thresholds);
  const { records, ...live } = project(state, now ?? (samples.at(-1)?.ts ?? 0) + DAY, thresholds);
  return { ...byKind([...settled.map(({ record }) => record), ...records]), ...live };
}

/** The history of a script, as it stands at a given second or long after. */
export function play(lines: Line[], second?: number) {
  return historyOf(script(lines), second === undefined ? undefined : at(second));
}

function withTextTimes(record: TimelineRecord) {
  const ended_at = record.ended_at === null ? null : formatTimestamp(record.ended_at);
  return { ...record, started_at: formatTimestamp(record.started_at), ended_at };
}

export function expectSamples(samples: Sample[], expected: Case['expected']) {
  const { drives, charges, gaps } = historyOf(samples);
  expectHistory(
    { drives: drives.map(withTextTimes), charges: charges.map(withTextTimes), gaps: gaps.map(withTextTimes) },
    expected,
  );
}

export function expectCase({ file, expected }: Case) {
  const samples = readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim() !== '')
    .flatMap((line) => decodeEntry(JSON.parse(line), toMicros('2030-01-01T00:00:00Z')))
    .flatMap((signal) => (signal instanceof Refusal ? [] : [signal]))
    .sort((a, b) => a.ts - b.ts);
  expectSamples(samples, expected);
}

import { opensVisit, type TimelineRecord } from '../timeline/index.js';

/** Where an edit took a visit's first charge, the earliest that is left opens the visit, and pays its fee. */
export function reopenVisits<Entry extends { record: TimelineRecord }>(
  history: Entry[],
  taken: readonly TimelineRecord[],
): Entry[] {
  let entries = history;
  for (const gone of taken) {
    if (gone.kind !== 'charge' || !opensVisit(gone)) continue;
    const belongs = (record: TimelineRecord): boolean =>
      record.kind === 'charge' && record.plugged_in_at === gone.started_at;
    const starts = entries.flatMap(({ record }) => (belongs(record) ? record.started_at : []));
    const plugged_in_at = Math.min(...starts);
    entries = entries.map((entry) =>
      belongs(entry.record) ? { ...entry, record: { ...entry.record, plugged_in_at } } : entry,
    );
  }
  return entries;
}

import { HOUR, type Micros } from '../../../../../domain/time.js';
import { type PackedFile, readCsv } from '../../../../../signals/files/index.js';
import { EARLIEST, type SourceOptions } from '../../source.js';
import { quoted } from '../cells.js';
import { dateOrderOf, readDate, type WrittenDate } from '../dates.js';

export type DateOrder = 'dmy' | 'mdy';

/** Tessie puts the year first, but a spreadsheet may not. Reads only as far as the first date that tells. */
export async function dateOrderIn(
  source: string | PackedFile,
  column: string,
  given: SourceOptions['date_order'],
): Promise<DateOrder> {
  let doubtful: { line: number; date: WrittenDate } | undefined;
  for await (const { line, cells } of readCsv(source, (header) => header.includes(column))) {
    const text = cells[column] ?? '';
    const date = readDate(text);
    if (!date) continue;
    if (date.dmy === null || date.mdy === null || /^\s*\d{4}/.test(text))
      return dateOrderOf([{ line, date }], given);
    if (date.dmy !== date.mdy) doubtful ??= { line, date };
  }
  return dateOrderOf(doubtful ? [doubtful] : [], given);
}

/** The time that a cell shows, counted as if it were UTC, or why it has none. */
export function wallTime(text: string | undefined, order: DateOrder): Micros | string {
  const date = readDate(text ?? '');
  const wall = date?.[order] ?? null;
  if (wall === null) return `The time, ${quoted(text)}, is not a date with a time of day.`;
  return wall - (date?.offset ?? 0);
}

export function faultOfTime(ts: Micros, now: Micros): string | undefined {
  if (ts < EARLIEST + HOUR) return 'The time is too early for any Tesla.';
  return ts > now + HOUR / 2 ? 'The time is in the future.' : undefined;
}

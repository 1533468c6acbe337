import { OperatorError } from '../../../../domain/errors.js';
import { DAY, HOUR, MINUTE, type Micros, parseTimestamp, SECOND } from '../../../../domain/time.js';
import type { SourceOptions } from '../source.js';

/** What a clock on the wall showed, as if in UTC, under each date order. Null where there is no such day. */
export interface WrittenDate {
  dmy: Micros | null;
  mdy: Micros | null;
  /** From UTC, when the text gives it. */
  offset: Micros | null;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME =
  /^(.+?)(?:t|,?\s+(?:at\s)?)(\d\d?)[:.](\d\d)(?:[:.](\d\d)([.,]\d+)?)?\s*(?:([ap])\.?\s?m\.?)?\s*(z|utc|[+-]\d\d(?::?\d\d)?)?$/;
/** Spreadsheets count days from 1899-12-30. */
const SERIAL = /^[3-6]\d{4}([.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;
/** `TIME` takes quadratic time over a run of spaces. */
const LONGEST_DATE = 100;

const pad = (part: string | number): string => String(part).padStart(2, '0');

function offsetOf(text: string | undefined): Micros | null {
  if (text === undefined) return null;
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** Null when the text is no date and time under either order. */
export function readDate(written: string): WrittenDate | null {
  const text = written.trim().toLowerCase();
  if (text.length > LONGEST_DATE) return null;
  if (SERIAL.test(text)) {
    const wall = Math.round(((Number(text.replace(',', '.')) - SERIAL_OF_1970) * DAY) / SECOND) * SECOND;
    return { dmy: wall, mdy: wall, offset: null };
  }
  const [, date, hours, minutes, seconds = '00', fraction = '', half, zone] = TIME.exec(text) ?? [];
  if (!date || (half && Number(hours) > 12)) return null;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const clock = `T${pad(hour)}:${minutes}:${seconds}${fraction.replace(',', '.')}Z`;
  const on = (year = '', month: string | number = '', day = ''): Micros | null =>
    parseTimestamp(`${year.length === 2 ? '20' : ''}${year}-${pad(month)}-${pad(day)}${clock}`);

  const [first = '', second, third, extra] =
    date.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3').match(/\d+/g) ?? [];
  const month = MONTHS.findIndex((name) => date.includes(name)) + 1;
  if ((month ? third : extra) !== undefined) return null;
  const yearFirst = first.length === 4;
  let [dmy, mdy] = [on(third, second, first), on(third, first, second)];
  if (month) dmy = mdy = yearFirst ? on(first, month, second) : on(second, month, first);
  else if (yearFirst) dmy = mdy = on(first, second, third);
  // Nobody who writes 03.04.2022 puts the month first.
  else if (date.includes('.') && dmy !== null) mdy = null;
  return dmy === null && mdy === null ? null : { dmy, mdy, offset: offsetOf(zone) };
}

/** The file decides where it can, so that one option serves files of both kinds. */
export function dateOrderOf(
  entries: { line: number; date: WrittenDate }[],
  given: SourceOptions['date_order'],
): 'dmy' | 'mdy' {
  const dayFirst = entries.find(({ date }) => date.mdy === null);
  const monthFirst = entries.find(({ date }) => date.dmy === null);
  if (!dayFirst !== !monthFirst) return dayFirst ? 'dmy' : 'mdy';
  const doubtful = entries.find(({ date }) => date.dmy !== date.mdy);
  if (given || !doubtful) return given ?? 'dmy';
  const cause =
    dayFirst && monthFirst
      ? `Line ${dayFirst.line} has the day first and line ${monthFirst.line} the month.`
      : `The dates, such as the one on line ${doubtful.line}, could have the day or the month first.`;
  throw new OperatorError(`${cause} Give --date-order dmy or --date-order mdy (API: date_order).`);
}

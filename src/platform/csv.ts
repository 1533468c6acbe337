import { stringify } from 'csv-stringify/sync';

/**
 * What a spreadsheet would run, also behind spaces or in full-width form. Leading apostrophes count too,
 * so that text which already looks guarded comes back unchanged.
 */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

const needsGuard = (text: string): boolean => FORMULA.test(text) && !NEGATIVE_NUMBER.test(text);

export function guardCell(text: string): string {
  return needsGuard(text) ? `'${text}` : text;
}

/** The exact inverse of `guardCell`. */
export function unguardCell(text: string): string {
  return text.startsWith("'") && needsGuard(text.slice(1)) ? text.slice(1) : text;
}

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  return guardCell(typeof value === 'object' ? JSON.stringify(value) : String(value));
}

// A spreadsheet may split at semicolons or tabs instead, which would start an unguarded cell.
const lines = (records: string[][]): string =>
  stringify(records, { record_delimiter: '\r\n', quoted_match: /[;\t\r\n]/ });

/** A header, then one chunk for each batch of rows. Null is an empty cell; lists and objects are JSON. */
export async function* csvFile(
  columns: readonly string[],
  rows: AsyncIterable<object[]>,
): AsyncGenerator<string> {
  yield lines([columns.map(guardCell)]);
  for await (const batch of rows) {
    if (batch.length > 0)
      yield lines(batch.map((row) => columns.map((name) => cellOf(Reflect.get(row, name)))));
  }
}

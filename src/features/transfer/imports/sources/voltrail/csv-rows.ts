import { unguardCell } from '../../../../../platform/csv.js';
import { type CsvRow, type HeaderTest, readCsv } from '../../../../../signals/files/index.js';
import type { Row } from './rows.js';

export const hasAll =
  (wanted: readonly string[]): HeaderTest =>
  (columns) =>
    wanted.every((name) => columns.includes(name));

/** Spreadsheets write booleans in their own case and language. */
export function csvBoolean(text: string): boolean | undefined {
  if (/^(true|yes|wahr|vrai|waar|sann|sant|verdadero|vero|1)$/i.test(text)) return true;
  return /^(false|no|falsch|faux|onwaar|usann|falskt|falso|0)$/i.test(text) ? false : undefined;
}

export async function* csvRows(
  path: string,
  isHeader: HeaderTest,
  convert: (cells: CsvRow['cells'], decimalComma: boolean) => Row['result'],
): AsyncGenerator<Row> {
  for await (const { line, progress, cells, decimalComma, fault } of readCsv(path, isHeader)) {
    for (const name of Object.keys(cells)) cells[name] = unguardCell(cells[name]?.trim() ?? '');
    yield { where: `line ${line}`, progress, result: fault ?? convert(cells, decimalComma) };
  }
}

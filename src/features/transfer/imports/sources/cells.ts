import { type CsvRow, csvNumber } from '../../../../signals/files/index.js';

const NO_VALUE = /^(|none|null|<invalid>|invalid|unknown|sna|n\/a|#n\/a|na|nan|-)$/i;
/** Spreadsheets translate True and False. */
const TRUE = /^(yes|wahr|vrai|waar|verdadero|vero|sant|sann)$/i;
const FALSE = /^(no|falsch|faux|onwaar|falso|falskt|usann)$/i;

export function textIn({ cells }: CsvRow, column: string): string | undefined {
  const text = cells[column]?.trim() ?? '';
  return NO_VALUE.test(text) ? undefined : text;
}

export function numberIn(row: CsvRow, column: string): number | undefined {
  return csvNumber(textIn(row, column) ?? '', row.decimalComma);
}

/** The number or truth value that a cell holds, or else its text. */
export function typed(text: string, decimalComma: boolean): unknown {
  return csvNumber(text, decimalComma) ?? (TRUE.test(text) || (FALSE.test(text) ? false : text));
}

/** A cell's text for a message. */
export const quoted = (text = ''): string => JSON.stringify(text.slice(0, 40));

import { type CsvRow, csvNumber } from '../../../../../signals/files/index.js';

const NO_VALUE = /^(|none|null|<invalid>|invalid|unknown|sna|n\/a|#n\/a|na|nan|-)$/i;

export function isTeslaFiHeader(columns: string[]): boolean {
  const telling = ['data_id', 'shift_state', 'charging_state', 'charge_energy_added', 'drivenumber'];
  return columns.includes('date') && telling.filter((name) => columns.includes(name)).length >= 2;
}

export function textIn({ cells }: CsvRow, column: string): string | undefined {
  const text = cells[column]?.trim() ?? '';
  return NO_VALUE.test(text) ? undefined : text;
}

export function numberIn(row: CsvRow, column: string): number | undefined {
  return csvNumber(textIn(row, column) ?? '', row.decimalComma);
}

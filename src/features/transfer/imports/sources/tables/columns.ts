import {
  decodeValue,
  type FieldName,
  isRangePlaceholder,
  Refusal,
  type Signal,
  type SignalValue,
} from '../../../../../domain/signals/index.js';
import type { Micros } from '../../../../../domain/time.js';
import { badValue, type Row, toNumber } from './row.js';

/** Undefined for a cell that only stands in for a reading. */
export type Convert = (column: string, text: string) => SignalValue | undefined;

/** The signal that each column becomes. */
export type ColumnMap = Record<string, [field: FieldName, convert: Convert]>;

/** To SI, without the noise of binary fractions. The limit is in the logger's unit, and far beyond any car. */
export function scaled(factor: number, limit: number): Convert {
  return (column, text) => Math.round(toNumber(column, text, limit) * factor * 1e4) / 1e4 + 0;
}

/** PostgreSQL prints t and f, and MySQL 1 and 0. */
export function either(yes: SignalValue, no: SignalValue): Convert {
  return (column, text) => {
    if (text === 't' || text === '1') return yes;
    if (text === 'f' || text === '0') return no;
    throw badValue(column, text, 'is not true or false');
  };
}

/** Loggers keep these as Tesla spelled them. */
export function teslaEnum(field: FieldName): [FieldName, Convert] {
  const convert: Convert = (_, text) => {
    const value = decodeValue(field, text);
    return value instanceof Refusal ? null : value;
  };
  return [field, convert];
}

export const plain: Convert = scaled(1, 1e5);
export const percent: Convert = scaled(1, 150);
export const kilo: Convert = scaled(1000, 1e7);
export const bar: Convert = scaled(100_000, 1e3);
export const flag: Convert = either(true, false);

export function range(field: FieldName): [FieldName, Convert] {
  const convert: Convert = (column, text) => {
    const metres = kilo(column, text);
    return isRangePlaceholder(field, Number(metres)) ? null : metres;
  };
  return [field, convert];
}

export interface MappedColumn {
  place: number;
  column: string;
  field: string;
  convert: Convert;
}

/** Looks the names up once, so that each row costs only its values. */
export function mapColumns(columns: string[], map: ColumnMap): MappedColumn[] {
  return Object.entries(map)
    .map(([column, [field, convert]]) => ({ place: columns.indexOf(column), column, field, convert }))
    .filter(({ place }) => place >= 0);
}

/** A null is a value that the row did not carry, as most of a streamed row's are, so the last one holds. */
export function pushCells(
  signals: Signal[],
  mapped: MappedColumn[],
  { cells }: Row,
  vin: string,
  ts: Micros,
): void {
  const before = signals.length;
  try {
    for (const { place, column, field, convert } of mapped) {
      const text = cells[place];
      const value = text == null ? undefined : convert(column, text);
      if (value !== undefined) signals.push({ vin, field, value, ts });
    }
  } catch (error) {
    signals.length = before;
    throw error;
  }
}

import type { Signal, SignalValue } from '../../../domain/signals/index.js';
import { formatTimestamp } from '../../../domain/time.js';

/** Not `ts` and `value`, so that nothing takes these rows for Tesla's units. */
export const SIGNAL_COLUMNS = ['vin', 'timestamp', 'field', 'type', 'value_si'] as const;

export const PARQUET_COLUMNS = ['vin', 'timestamp', 'field', 'number', 'text', 'boolean', 'json'] as const;

/** Text that no spreadsheet trims, or turns into a number, a date or a boolean. */
const PLAIN_TEXT = /^(?!(?:true|false)$)\p{L}[\p{L} _-]*(?<! )$/iu;

/** `JSON.stringify` drops the sign of zero. */
const jsonOf = (value: SignalValue): string => (Object.is(value, -0) ? '-0.0' : JSON.stringify(value));

function typedCell(value: SignalValue): [type: string, cell: string] {
  if (value === null) return ['null', ''];
  if (typeof value === 'string' && PLAIN_TEXT.test(value)) return ['text', value];
  return [typeof value === 'number' || typeof value === 'boolean' ? typeof value : 'json', jsonOf(value)];
}

export function csvRow({ vin, ts, field, value }: Signal): Record<(typeof SIGNAL_COLUMNS)[number], string> {
  const [type, value_si] = typedCell(value);
  return { vin, timestamp: formatTimestamp(ts), field, type, value_si };
}

export function jsonRow({ vin, ts, field, value }: Signal): string {
  return `{"vin":${JSON.stringify(vin)},"timestamp":"${formatTimestamp(ts)}","field":${JSON.stringify(field)},"value_si":${jsonOf(value)}}`;
}

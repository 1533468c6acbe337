import type { ExportType } from '@voltrail/client';
import type { Fields, FormValues, Options } from '../../kit';

const TYPES: Options<ExportType> = [
  { value: 'drives', label: 'Drives' },
  { value: 'charging', label: 'Charges' },
  { value: 'trips', label: 'Trips' },
  { value: 'positions', label: 'Positions' },
  { value: 'analytics', label: 'Totals' },
  { value: 'logbook', label: 'Tax logbook' },
  { value: 'signals', label: 'Raw signals' },
  { value: 'account', label: 'Whole account' },
];
const FORMATS = [
  { value: 'csv', label: 'CSV' },
  { value: 'json', label: 'JSON' },
  { value: 'parquet', label: 'Parquet (raw signals only)' },
] as const;

/** The account comes whole, and in one format. */
export function canNarrow({ type }: FormValues): boolean {
  return type !== 'account';
}

export function describeExport({ type, format }: { type: string; format: string }): string {
  return `${TYPES.find(({ value }) => value === type)?.label ?? type} (${format.toUpperCase()})`;
}

export const EXPORT_FIELDS = [
  { name: 'type', label: 'What', type: 'select', required: true, options: TYPES },
  { name: 'format', label: 'Format', type: 'select', required: true, options: FORMATS, when: canNarrow },
  {
    name: 'vehicle_id',
    label: 'Vehicle',
    type: 'vehicle',
    when: canNarrow,
  },
] as const satisfies Fields;

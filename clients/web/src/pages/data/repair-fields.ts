import type { Input, Path } from '@voltrail/client';
import type { Field, Fields, Format } from '../../kit';

export type SessionKind = 'drive' | 'charge';

const LEVELS = [
  { name: 'start_battery_level', label: 'Battery at the start', type: 'number', unit: 'percent' },
  { name: 'end_battery_level', label: 'Battery at the end', type: 'number', unit: 'percent' },
] as const satisfies Fields;

type Measures<P extends Path> = readonly (Field & { name: keyof Input<P> })[];

export const MEASURES: {
  drive: Measures<'repair.drive.correct'>;
  charge: Measures<'repair.charging.correct'>;
} = {
  drive: [
    { name: 'distance_m', label: 'Distance', type: 'number', unit: 'distance' },
    { name: 'energy_used_wh', label: 'Energy used', type: 'number', unit: 'energy' },
    { name: 'energy_regen_wh', label: 'Regenerated', type: 'number', unit: 'energy' },
    { name: 'max_speed_mps', label: 'Top speed', type: 'number', unit: 'speed' },
    ...LEVELS,
  ],
  charge: [
    { name: 'energy_added_wh', label: 'Energy added', type: 'number', unit: 'energy' },
    { name: 'energy_drawn_wh', label: 'Drawn from the grid', type: 'number', unit: 'energy' },
    { name: 'max_power_w', label: 'Peak power', type: 'number', unit: 'power' },
    ...LEVELS,
    {
      name: 'charger_type',
      label: 'Charger',
      type: 'select',
      options: [
        { value: 'ac', label: 'AC' },
        { value: 'dc', label: 'DC' },
      ],
    },
    { name: 'latitude', label: 'Latitude', type: 'number' },
    { name: 'longitude', label: 'Longitude', type: 'number' },
  ],
};

export const REASON = {
  name: 'reason',
  label: 'Reason',
  type: 'text',
  hint: 'Shown in the list of edits',
} as const satisfies Field;

const TIMES: Record<string, string> = { started_at: 'Start', ended_at: 'End' };

function fieldNamed(name: string): Field | undefined {
  return [...MEASURES.drive, ...MEASURES.charge].find((field) => field.name === name);
}

export function labelOf(name: string): string {
  return TIMES[name] ?? fieldNamed(name)?.label ?? name.replaceAll('_', ' ');
}

export function describeValue(name: string, value: unknown, format: Format): string {
  if (value === null) return 'unknown';
  if (name in TIMES) return format.dateTime(String(value));
  const field = fieldNamed(name);
  if (!field?.unit) return field?.options?.find((option) => option.value === value)?.label ?? String(value);
  const { fromSi, label } = format.unit(field.unit);
  return `${format.number(fromSi(Number(value)), 2)} ${label}`;
}

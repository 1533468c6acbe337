import type { Input, Path } from '@voltrail/client';
import { type Field, type Fields, type Format, sentence } from '../../kit';

export type SessionKind = 'drive' | 'charge';

const ENERGY = { type: 'number', unit: 'energy', min: 0, max: 2e6 } as const;
const LEVELS = [
  {
    name: 'start_battery_level',
    label: 'Battery at the start',
    type: 'number',
    unit: 'percent',
    min: 0,
    max: 100,
  },
  {
    name: 'end_battery_level',
    label: 'Battery at the end',
    type: 'number',
    unit: 'percent',
    min: 0,
    max: 100,
  },
] as const satisfies Fields;

type Measures<P extends Path> = readonly (Field & { name: keyof Input<P> })[];

export const MEASURES: {
  drive: Measures<'repair.drive.correct'>;
  charge: Measures<'repair.charging.correct'>;
} = {
  drive: [
    { name: 'distance_m', label: 'Distance', type: 'number', unit: 'distance', min: 0, max: 1e7 },
    { name: 'energy_used_wh', label: 'Energy used', ...ENERGY, min: -ENERGY.max },
    { name: 'energy_regen_wh', label: 'Regenerated', ...ENERGY },
    { name: 'max_speed_mps', label: 'Top speed', type: 'number', unit: 'speed', min: 0, max: 120 },
    ...LEVELS,
  ],
  charge: [
    { name: 'energy_added_wh', label: 'Energy added', ...ENERGY },
    { name: 'energy_drawn_wh', label: 'Drawn from the grid', ...ENERGY },
    { name: 'max_power_w', label: 'Peak power', type: 'number', unit: 'power', min: 0, max: 2e6 },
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
    { name: 'latitude', label: 'Latitude', type: 'number', min: -90, max: 90 },
    { name: 'longitude', label: 'Longitude', type: 'number', min: -180, max: 180 },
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

/** A recomputation also names fields that no form has. Their names end in the API's unit. */
export function labelOf(name: string): string {
  return TIMES[name] ?? fieldNamed(name)?.label ?? sentence(name.replace(/_(id|m|mps|c|wh|w|s)$/, ''));
}

/** The report's reasons quote their limits in metric units. */
export function describeProblem(reason: string, format: Format): string {
  return reason
    .replace(/(\d+) km\b(?!\/)/, (_, km) => format.distance(km * 1000))
    .replace(/(\d+) km\/h/, (_, kmh) => format.speed(kmh / 3.6))
    .replace(
      /used (over|under) (\d+) Wh\/km/,
      (_, side, wh) => `did ${side === 'over' ? 'worse' : 'better'} than ${format.efficiency(wh / 1000)}`,
    );
}

export function describeValue(name: string, value: unknown, format: Format): string {
  if (value === null) return 'unknown';
  if (name in TIMES) return format.dateTime(String(value));
  const field = fieldNamed(name);
  if (!field?.unit) return field?.options?.find((option) => option.value === value)?.label ?? String(value);
  const { fromSi, label } = format.unit(field.unit);
  return `${format.number(fromSi(Number(value)), 2)} ${label}`;
}

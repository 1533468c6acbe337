import { type Fields, WEEKDAYS } from '../../kit';

export const GEOFENCE_FIELDS = [
  { name: 'name', label: 'Name', type: 'text', required: true },
  { name: 'cost_per_kwh', label: 'Price per kWh', type: 'number', hint: 'Used when no tariff applies' },
  { name: 'cost_per_minute', label: 'Price per minute', type: 'number' },
  { name: 'session_fee', label: 'Fee per session', type: 'number', hint: 'Paid once per plug-in' },
  { name: 'currency', label: 'Currency', type: 'currency', hint: 'Such as EUR. Empty means your own' },
] as const satisfies Fields;

export const TARIFF_FIELDS = [
  { name: 'cost_per_kwh', label: 'Price per kWh', type: 'number', required: true },
  { name: 'start_time', label: 'From', type: 'time' },
  { name: 'end_time', label: 'Until', type: 'time', hint: 'An earlier time means the next day' },
  {
    name: 'weekdays',
    label: 'Days',
    type: 'multi',
    hint: 'Empty means every day',
    options: WEEKDAYS,
  },
  { name: 'valid_from', label: 'First day', type: 'date' },
  { name: 'valid_to', label: 'Last day', type: 'date' },
] as const satisfies Fields;

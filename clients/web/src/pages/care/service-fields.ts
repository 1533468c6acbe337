import { type Format, wallClock } from '../../kit';

export const todayIn = ({ timezone }: Format): string => wallClock(Date.now(), timezone).slice(0, 10);

export const SERVICE_FIELDS = [
  { name: 'title', label: 'Work done', type: 'text', required: true },
  { name: 'done_on', label: 'Day', type: 'date', required: true },
  {
    name: 'odometer_m',
    label: 'Odometer',
    type: 'number',
    unit: 'distance',
    min: 0,
    hint: 'Left empty on a new entry, it comes from the car’s history.',
  },
  { name: 'cost', label: 'Cost', type: 'number', min: 0 },
  { name: 'currency', label: 'Currency', type: 'currency' },
  { name: 'notes', label: 'Notes', type: 'textarea' },
] as const;

export const REMINDER_FIELDS = [
  { name: 'title', label: 'What is due', type: 'text', required: true },
  { name: 'due_on', label: 'Due on', type: 'date' },
  { name: 'due_odometer_m', label: 'Due at odometer', type: 'number', unit: 'distance', min: 0 },
  { name: 'every_months', label: 'Repeat after months', type: 'number', integer: true, min: 1, max: 240 },
  { name: 'every_m', label: 'Repeat after distance', type: 'number', unit: 'distance', min: 1000 },
  { name: 'notice_days', label: 'Days of notice', type: 'number', integer: true, min: 0, max: 365 },
  { name: 'notice_m', label: 'Distance of notice', type: 'number', unit: 'distance', min: 0 },
] as const;

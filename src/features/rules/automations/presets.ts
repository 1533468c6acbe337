import type { Preset } from './schema.js';

/** Each is a whole automation once it has a `vehicle_id`. */
export const PRESETS: Preset[] = [
  {
    name: 'Warm up on cold weekday mornings',
    trigger: 'cron',
    cron: '15 7 * * 1-5',
    conditions: [
      { type: 'signal', field: 'OutsideTemp', operator: 'lt', value: 5 },
      { type: 'signal', field: 'BatteryLevel', operator: 'gte', value: 30 },
    ],
    actions: [{ type: 'command', command: 'climate_on' }],
  },
  {
    name: 'Lock at night',
    trigger: 'cron',
    cron: '0 23 * * *',
    conditions: [{ type: 'signal', field: 'Locked', operator: 'eq', value: false }],
    actions: [
      { type: 'command', command: 'lock' },
      { type: 'notification', message: 'The car was unlocked at 23:00.' },
    ],
  },
  {
    name: 'Evening reminder to charge',
    trigger: 'cron',
    cron: '0 21 * * *',
    conditions: [{ type: 'signal', field: 'BatteryLevel', operator: 'lt', value: 30 }],
    actions: [{ type: 'notification', message: 'The battery is under 30 %.' }],
  },
  {
    name: 'Sentry on from a button',
    trigger: 'webhook',
    cron: null,
    conditions: [],
    actions: [{ type: 'command', command: 'sentry_on' }],
  },
];

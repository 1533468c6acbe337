import type { AlertType } from '@voltrail/client';
import type { Quantity } from '../../kit';
import { type Options, optionsOf } from './form-values';

export type RuleType = {
  label: string;
  /** Without a fallback, the threshold is required. */
  threshold?: { unit: Quantity; side: 'Below' | 'Above' | 'At'; fallback?: number };
  place?: true;
  /** Takes no duration. */
  instant?: true;
  /** Cannot be tried on past data. */
  noHistory?: true;
};

export const RULE_TYPES: Record<AlertType, RuleType> = {
  battery_low: { label: 'Battery low', threshold: { unit: 'percent', side: 'Below', fallback: 20 } },
  charge_complete: { label: 'Charge complete' },
  charge_interrupted: { label: 'Charge interrupted' },
  not_plugged_in: { label: 'Not plugged in', place: true, instant: true },
  speed_limit: { label: 'Speed limit', threshold: { unit: 'speed', side: 'Above' } },
  geofence_enter: { label: 'Arrives at a place', place: true },
  geofence_exit: { label: 'Leaves a place', place: true },
  drive_ended: { label: 'Drive ended', instant: true },
  sentry_mode: { label: 'Sentry triggered' },
  left_unlocked: { label: 'Left unlocked' },
  left_open: { label: 'Left open' },
  tire_pressure_low: {
    label: 'Tyre pressure low',
    threshold: { unit: 'pressure', side: 'Below', fallback: 240_000 },
  },
  cabin_hot: { label: 'Cabin hot', threshold: { unit: 'temperature', side: 'Above', fallback: 40 } },
  update_available: { label: 'Update available', instant: true },
  vehicle_warning: { label: 'Warning from the car' },
  connection_broken: { label: 'Connection broken', noHistory: true },
  budget: {
    label: 'API budget',
    threshold: { unit: 'percent', side: 'At', fallback: 80 },
    instant: true,
    noHistory: true,
  },
  signal: { label: 'Any signal' },
};

export const TYPE_OPTIONS: Options = Object.entries(RULE_TYPES).map(([value, { label }]) => ({
  value,
  label,
}));
export const SEVERITIES: Options = optionsOf({ info: 'Info', warning: 'Warning', critical: 'Critical' });

import type { AlertSeverity, AlertType } from '@voltrail/client';
import { keysOf, type Options, optionsOf, type Quantity } from '../../kit';

/** How the app words a rule. What the rule takes, and its default, are in the SDK's `RULES`. */
type RuleType = {
  label: string;
  threshold?: { unit: Quantity; side: 'Below' | 'Above' | 'At' };
  /** Cannot be tried on past data. */
  noHistory?: true;
};

export const RULE_TYPES: Record<AlertType, RuleType> = {
  battery_low: { label: 'Battery low', threshold: { unit: 'percent', side: 'Below' } },
  charge_complete: { label: 'Charge complete' },
  charge_interrupted: { label: 'Charge interrupted' },
  not_plugged_in: { label: 'Not plugged in' },
  speed_limit: { label: 'Speed limit', threshold: { unit: 'speed', side: 'Above' } },
  geofence_enter: { label: 'Arrives at a place' },
  geofence_exit: { label: 'Leaves a place' },
  drive_ended: { label: 'Drive ended' },
  sentry_mode: { label: 'Sentry triggered' },
  left_unlocked: { label: 'Left unlocked' },
  left_open: { label: 'Left open' },
  tire_pressure_low: { label: 'Tyre pressure low', threshold: { unit: 'pressure', side: 'Below' } },
  cabin_hot: { label: 'Cabin hot', threshold: { unit: 'temperature', side: 'Above' } },
  update_available: { label: 'Update available' },
  vehicle_warning: { label: 'Warning from the car' },
  connection_broken: { label: 'Connection broken', noHistory: true },
  budget: { label: 'API budget', threshold: { unit: 'percent', side: 'At' }, noHistory: true },
  signal: { label: 'Any signal' },
};

export const TYPE_OPTIONS: Options<AlertType> = keysOf(RULE_TYPES).map((value) => ({
  value,
  label: RULE_TYPES[value].label,
}));
export const SEVERITIES: Options<AlertSeverity> = optionsOf({
  info: 'Info',
  warning: 'Warning',
  critical: 'Critical',
});

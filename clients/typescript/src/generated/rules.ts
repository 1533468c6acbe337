// Written by `npm run codegen` from the router. Do not edit.
import type { AlertType, Procedures } from './procedures.js';

export type RuleParams = NonNullable<Procedures['alertRules.create']['input']['params']>;

export interface RuleTraits {
  /** In SI units. Null where the rule needs a threshold, or reads none. */
  defaultThreshold: number | null;
  /** What the rule accepts besides a threshold. */
  takes: readonly (keyof RuleParams | 'geofence_id')[];
}

/** Each type of alert rule. */
export const RULES: Record<AlertType, RuleTraits> = {
  battery_low: { defaultThreshold: 20, takes: ["duration_s"] },
  speed_limit: { defaultThreshold: null, takes: ["duration_s"] },
  geofence_enter: { defaultThreshold: null, takes: ["geofence_id","duration_s"] },
  geofence_exit: { defaultThreshold: null, takes: ["geofence_id","duration_s"] },
  sentry_mode: { defaultThreshold: null, takes: ["duration_s"] },
  drive_ended: { defaultThreshold: null, takes: [] },
  charge_complete: { defaultThreshold: null, takes: ["duration_s"] },
  charge_interrupted: { defaultThreshold: null, takes: ["duration_s"] },
  not_plugged_in: { defaultThreshold: null, takes: ["geofence_id","time"] },
  left_unlocked: { defaultThreshold: null, takes: ["duration_s"] },
  left_open: { defaultThreshold: null, takes: ["duration_s"] },
  tire_pressure_low: { defaultThreshold: 240000, takes: ["duration_s"] },
  cabin_hot: { defaultThreshold: 40, takes: ["duration_s"] },
  update_available: { defaultThreshold: null, takes: [] },
  vehicle_warning: { defaultThreshold: null, takes: ["duration_s","include_service"] },
  connection_broken: { defaultThreshold: null, takes: ["duration_s"] },
  budget: { defaultThreshold: 80, takes: [] },
  signal: { defaultThreshold: null, takes: ["field","operator","value","duration_s"] },
};

import { chargeComplete, chargeInterrupted, notPluggedIn } from './charging.js';
import { batteryLow, budget, cabinHot, speedLimit, tirePressureLow } from './limits.js';
import { connectionBroken, driveEnded, updateAvailable, vehicleWarning } from './news.js';
import { geofenceEnter, geofenceExit } from './places.js';
import { leftOpen, leftUnlocked, sentryMode } from './security.js';
import { signal } from './signal.js';
import type { Moment, Outcome, Rule, RuleEnv, RuleSpec, RuleState, RuleType, SpecProblem } from './types.js';

export const RULES: Record<RuleType, Rule> = {
  battery_low: batteryLow,
  speed_limit: speedLimit,
  geofence_enter: geofenceEnter,
  geofence_exit: geofenceExit,
  sentry_mode: sentryMode,
  drive_ended: driveEnded,
  charge_complete: chargeComplete,
  charge_interrupted: chargeInterrupted,
  not_plugged_in: notPluggedIn,
  left_unlocked: leftUnlocked,
  left_open: leftOpen,
  tire_pressure_low: tirePressureLow,
  cabin_hot: cabinHot,
  update_available: updateAvailable,
  vehicle_warning: vehicleWarning,
  connection_broken: connectionBroken,
  budget,
  signal,
};

export function checkSpec(spec: RuleSpec): SpecProblem | null {
  const { takes, check } = RULES[spec.type];
  const given = Object.entries({ ...spec.params, geofence_id: spec.geofence_id });
  const [unused] =
    given.find(([key, value]) => (value ?? null) !== null && !takes.some((taken) => taken === key)) ?? [];
  if (!unused) return check?.(spec) ?? null;
  return {
    field: unused === 'geofence_id' ? unused : `params.${unused}`,
    message: `A ${spec.type} rule does not take it.`,
  };
}

/** The signals that a rule reads. `knownFields` are the car's own, which name its warnings. */
export function fieldsOf(spec: RuleSpec, knownFields: readonly string[]): string[] {
  const { fields } = RULES[spec.type];
  return typeof fields === 'function' ? fields(spec, knownFields) : [...fields];
}

/** Moves one rule on one car through one moment. The given state is left as it was. */
export function evaluate(spec: RuleSpec, state: RuleState | null, moment: Moment, env: RuleEnv): Outcome {
  const { ts, values, changed, drive, health } = moment;
  return RULES[spec.type].step({ ts, values, changed, drive, health, spec, state: state ?? {}, env });
}

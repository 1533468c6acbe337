import { z } from 'zod';
import type { Circle } from '../geofence.js';
import type { FieldName, Json, Values } from '../signals/index.js';
import type { Micros } from '../time.js';
import type { Units } from '../units.js';

export const RULE_TYPES = [
  'battery_low',
  'speed_limit',
  'geofence_enter',
  'geofence_exit',
  'sentry_mode',
  'drive_ended',
  'charge_complete',
  'charge_interrupted',
  'not_plugged_in',
  'left_unlocked',
  'left_open',
  'tire_pressure_low',
  'cabin_hot',
  'update_available',
  'vehicle_warning',
  'connection_broken',
  'budget',
  'signal',
] as const;
export type RuleType = (typeof RULE_TYPES)[number];
export type Severity = 'info' | 'warning' | 'critical';

const Operator = z
  .enum(['gt', 'gte', 'lt', 'lte', 'eq', 'ne'])
  .meta({ id: 'RuleOperator', description: 'How a rule compares a signal with its value' });
export type Operator = z.infer<typeof Operator>;

export const RuleParams = z
  .strictObject({
    field: z.string().min(1).max(200).optional().describe('signal: the field to watch'),
    operator: Operator.optional(),
    value: z
      .union([
        z.number(),
        z.boolean(),
        z
          .string()
          .max(200)
          .regex(/^\P{Cc}*$/u, 'Expected no control characters'),
      ])
      .optional()
      .describe('signal: what to compare with, in SI units'),
    duration_s: z
      .number()
      .int()
      .min(0)
      .max(30 * 86_400)
      .optional()
      .describe('How long the condition must hold'),
    time: z
      .string()
      .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Expected HH:MM')
      .optional()
      .describe('not_plugged_in: the time of day in your zone'),
    include_service: z
      .boolean()
      .optional()
      .describe('vehicle_warning: also the codes for Tesla Service, which the driver never sees'),
  })
  .meta({
    id: 'RuleParams',
    description: "What an alert rule's type takes, beside its threshold and geofence",
  });
export type RuleParams = z.infer<typeof RuleParams>;

export interface RuleSpec {
  type: RuleType;
  threshold: number | null;
  geofence_id: number | null;
  params: RuleParams;
}

export interface SpecProblem {
  field: string;
  message: string;
}

export interface EndedDrive {
  id: number;
  distance_m: number | null;
  duration_s: number | null;
  energy_used_wh: number | null;
  end_place: string | null;
}

export interface Health {
  linkBroken: boolean;
  streamBroken: boolean;
  /** The car streams to a certificate that has expired, or soon will. */
  certificateExpiring?: boolean;
  /** The part of the budget that is spent, where 1 is all of it. Null without a budget. */
  budgetShare: number | null;
}

export interface Moment {
  ts: Micros;
  /** Every held value, in SI units. */
  values: Readonly<Values>;
  /** Empty for a tick of the clock. */
  changed: readonly string[];
  drive?: EndedDrive;
  health?: Health;
}

export interface NamedFence extends Circle {
  id: number;
  name: string;
}

export interface RuleEnv {
  vehicleName: string;
  units: Units;
  timezone: string;
  geofences: readonly NamedFence[];
}

export type Episode =
  | { phase: 'armed' }
  | { phase: 'pending'; since: Micros }
  | { phase: 'fired' }
  | { phase: 'settling'; since: Micros };

/** Plain JSON. It changes only when an episode does, so most moments leave nothing to store. */
export type RuleState = {
  episodes?: Record<string, Episode>;
  /** The last drive or version announced. */
  last?: string | number;
  /** The battery field that reported last. */
  source?: FieldName;
  due?: { at: Micros | null; schedule: string };
};

export interface Notice {
  message: string;
  data: Record<string, Json>;
}

export interface Firing extends Notice {
  at: Micros;
}

export interface Outcome {
  state: RuleState;
  firings: Firing[];
  /** When the rule next needs a tick, if no signal comes first. Always after the moment. */
  wakeAt: Micros | null;
}

export interface Context extends Moment {
  spec: RuleSpec;
  state: RuleState;
  env: RuleEnv;
}

export interface Rule {
  severity: Severity;
  fields: readonly FieldName[] | ((spec: RuleSpec, knownFields: readonly string[]) => string[]);
  /** What it reads of a spec, besides the threshold. */
  takes: readonly (keyof RuleParams | 'geofence_id')[];
  /** Stands in for a threshold that the spec leaves out, in SI units. */
  defaultThreshold?: number;
  check?: (spec: RuleSpec) => SpecProblem | null;
  step: (context: Context) => Outcome;
}

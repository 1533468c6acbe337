import { z } from 'zod';
import { PHASES, PROBLEMS } from '../../../domain/planning/control/types.js';
import { defineResource, Id, Timestamp } from '../../../platform/procedure/index.js';

export const chargePlan = defineResource({ name: 'charge_plan', owner: 'user' });

const TARGET = 'The battery level to reach, in percent';
const MINIMUM = 'Under this level, in percent, it charges at once at any price';
const READY_BY = "As HH:MM, in the owner's time zone";
const WEEKDAYS = 'The days of `ready_by`. 1 is Monday, and null is every day';
const MARGIN = 'It aims to finish this long before `ready_by`';
const SOLAR = "Outside the planned hours, follow the place's solar surplus";

export const ChargePlanInput = z.object({
  vehicle_id: Id,
  geofence_id: Id,
  enabled: z.boolean().optional(),
  target_level: z.int32().min(50).max(100).describe(TARGET),
  min_level: z.int32().min(0).max(100).optional().describe(MINIMUM),
  ready_by: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Expected a time from 00:00 to 23:59')
    .meta({ description: READY_BY, examples: ['07:00'] }),
  weekdays: z.array(z.int32().min(1).max(7)).min(1).max(7).nullish().describe(WEEKDAYS),
  margin_s: z.int32().min(0).max(21_600).optional().describe(`${MARGIN}. By default, 15 minutes`),
  solar: z.boolean().optional().describe(SOLAR),
});
export type ChargePlanInput = z.infer<typeof ChargePlanInput>;

export const ChargePlanChange = ChargePlanInput.omit({ vehicle_id: true }).partial();
export type ChargePlanChange = z.infer<typeof ChargePlanChange>;

export const ChargePlan = z
  .object({
    id: Id,
    vehicle_id: Id,
    geofence_id: Id.nullable().describe('Null once its place is deleted. It is off until it has another'),
    enabled: z.boolean(),
    target_level: z.int32().describe(TARGET),
    min_level: z.int32().describe(MINIMUM),
    ready_by: z.string().describe(READY_BY),
    weekdays: z.array(z.int32()).nullable().describe(WEEKDAYS),
    margin_s: z.int32().describe(MARGIN),
    solar: z.boolean().describe(SOLAR),
  })
  .meta({ id: 'ChargePlan', description: 'How full a car should be by when, charged at one place' });
export type ChargePlan = z.infer<typeof ChargePlan>;

export const OverrideMode = z
  .enum(['now', 'plan'])
  .meta({ id: 'ChargeOverrideMode', description: 'Charge at once, or go back to the plan' });
export type OverrideMode = z.infer<typeof OverrideMode>;

const span = { start: Timestamp, end: Timestamp };

const Problem = z
  .object({
    code: z.enum(PROBLEMS).meta({ id: 'ChargePlanProblemCode', description: 'The kind of problem' }),
    message: z.string(),
  })
  .meta({ id: 'ChargePlanProblem', description: 'Why a charge plan cannot work as it should' });

export const ChargePlanStatus = z
  .object({
    phase: z.enum(PHASES).meta({ id: 'ChargePlanPhase', description: 'What a charge plan is doing' }),
    level: z.number().nullable().describe("The battery's level, in percent"),
    target_level: z.int32().describe("The plan's, or the limit that was since chosen in the car"),
    ready_by: Timestamp.describe(
      'The deadline that it works towards. One that was missed stays until it is met',
    ),
    next_at: Timestamp.nullable().describe('When charging next starts or ends'),
    windows: z
      .array(
        z.object(span).meta({ id: 'ChargePlanWindow', description: 'A time in which the car is to charge' }),
      )
      .describe('While the car is away or unplugged, what it would do if plugged in now'),
    prices: z.array(
      z.object({ ...span, price_per_kwh: z.number().nullable() }).meta({
        id: 'ChargePlanPrice',
        description: "A stretch of the place's prices. Null is not yet known",
      }),
    ),
    currency: z.string(),
    cost: z.number().nullable().describe('Of the energy that is still to be charged'),
    cost_if_immediate: z.number().nullable().describe('Of the same energy, charged from now on'),
    reachable: z.boolean().describe('Whether there is time to reach the target'),
    held_by_car: z.boolean().describe('The car has confirmed a schedule for every start that lies ahead'),
    export_power_w: z
      .number()
      .nullable()
      .describe("The place's last reading, for a plan that follows the sun"),
    problem: Problem.nullable(),
    summary: z.string().describe('One sentence on what happens next'),
  })
  .meta({ id: 'ChargePlanStatus', description: 'What a charge plan is doing, and will do next' });
export type ChargePlanStatus = z.infer<typeof ChargePlanStatus>;

export const ChargePlanRun = z
  .object({
    id: Id,
    charge_plan_id: Id.nullable(),
    vehicle_id: Id,
    geofence_id: Id.nullable(),
    started_at: Timestamp,
    ended_at: Timestamp.nullable(),
    ready_by: Timestamp.describe('Its last deadline'),
    target_level: z.int32().nullable().describe(TARGET),
    start_level: z.number().nullable().describe('In percent'),
    end_level: z.number().nullable().describe('In percent'),
    fees_usd: z.number().describe('What Tesla bills for its commands, wakes and reads'),
  })
  .meta({ id: 'ChargePlanRun', description: 'One stay on the cable under a charge plan' });

import { z } from 'zod';
import { OWN_FIELDS } from '../../../domain/signals/fields.js';
import { SIGNALS } from '../../../domain/signals/index.js';
import { Id, JsonValue, Timestamp } from '../../../platform/procedure/index.js';
import { fleetFilter } from '../../accounts/index.js';

/** What was asked for. The rest comes from the defaults and the settings, each time it is sent. */
export interface Plan {
  fields?: FieldRules | undefined;
}

/** In the catalogue, but not Tesla's to stream. */
const NOT_STREAMED: string[] = ['Unknown', ...OWN_FIELDS];
const seconds = z.int32().min(1).max(86_400);

const FieldChoice = z
  .object({
    field: z
      .string()
      .refine(
        (name) => SIGNALS.has(name) && !NOT_STREAMED.includes(name),
        'is not a field that Tesla streams',
      ),
    interval_seconds: seconds,
    minimum_delta: z.number().positive().optional().describe("In Tesla's unit for the field"),
    resend_interval_seconds: seconds.optional(),
  })
  .describe('How often a car is to send one field');
export type FieldRules = Record<string, Omit<z.infer<typeof FieldChoice>, 'field'>>;

/** Where the cars dial, and the certificates by which they check who answers. */
export interface TelemetryServer {
  hostname: string;
  port: number;
  ca: string;
}

/** As Tesla takes it. */
export interface TelemetryConfig extends TelemetryServer {
  fields: FieldRules;
  alert_types: string[];
  delivery_policy: 'latest';
}

export const Subscription = z.object({
  ...fleetFilter,
  fields: z.array(FieldChoice).min(1).max(500).optional().describe('In place of the defaults'),
});
export type Subscription = z.infer<typeof Subscription>;

export const Estimate = z
  .object({ signals_per_month: z.number(), usd_per_month: z.number() })
  .describe('For one car that is driven an hour a day')
  .meta({ id: 'StreamEstimate' });

export const StreamPreset = z
  .object({
    name: z
      .enum(['economy', 'standard', 'detailed'])
      .meta({ id: 'StreamPresetName', description: 'A ready-made choice of fields to stream' }),
    fields: z
      .array(
        FieldChoice.meta({
          id: 'StreamPresetField',
          description: 'How often a preset has a car send one field',
        }),
      )
      .describe('As a subscription takes them'),
    estimate: Estimate,
  })
  .meta({
    id: 'StreamPreset',
    description: 'A ready-made choice of fields to stream, with its estimated cost',
  });

export const StreamState = z
  .enum(['off', 'pending', 'active', 'skipped', 'failed', 'dropped'])
  .meta({ id: 'StreamState', description: "The state of a vehicle's streaming configuration at Tesla" });
export type StreamState = z.infer<typeof StreamState>;

export interface Outcome {
  state: StreamState;
  message: string | null;
}

export const StreamStatus = z
  .object({
    vehicle_id: Id,
    vin: z.string(),
    group_id: Id.nullable().describe('The group whose configuration it follows'),
    state: StreamState,
    message: z.string().nullable().describe('What is wrong, and what to do'),
    waits_for_pairing: z.boolean().describe('It starts by itself once the car holds the key'),
    checked_at: Timestamp.nullable(),
    fields: JsonValue.describe('The rule of each field, by name'),
    estimate: Estimate.nullable(),
  })
  .meta({
    id: 'StreamStatus',
    description: 'Whether a vehicle is set up to stream to this server, and what',
  });
export type StreamStatus = z.infer<typeof StreamStatus>;

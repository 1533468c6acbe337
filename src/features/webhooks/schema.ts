import { z } from 'zod';
import { defineResource, Id, JsonValue, type Resource, Timestamp } from '../../platform/procedure/index.js';
import { EventType, RecordEventType, ResetReason } from './events.js';

export const webhook: Resource = defineResource({ name: 'webhook', owner: 'user' });

const EVENT_TYPES = 'Null is every type but those of `state`';
const VEHICLES = 'Null is all of yours, later ones too';
const SEND_EXISTING = 'Start with every existing record, and do so again after a reset';

export const WebhookInput = z.object({
  url: z.url({ protocol: /^https?$/ }).max(2000),
  name: z.string().trim().min(1).max(200).nullish(),
  event_types: z.array(RecordEventType).min(1).max(100).nullish().describe(EVENT_TYPES),
  vehicle_ids: z.array(Id).min(1).nullish().describe(VEHICLES),
  send_existing: z.boolean().optional().describe(SEND_EXISTING),
  enabled: z.boolean().optional(),
});
export type WebhookInput = z.infer<typeof WebhookInput>;

export const Webhook = z
  .object({
    id: Id,
    name: z.string().nullable(),
    url: z
      .string()
      .nullable()
      .describe('With `***` for whatever may be a secret. Null when it was lost with the encryption key'),
    event_types: z.array(RecordEventType).nullable().describe(EVENT_TYPES),
    vehicle_ids: z.array(Id).nullable().describe(VEHICLES),
    send_existing: z.boolean().describe(SEND_EXISTING),
    enabled: z.boolean(),
    disabled_reason: z.string().nullable().describe('Why the server turned it off'),
    api_key_id: Id.nullable().describe('The key that chose its URL or turned it on, and with which it stops'),
    failures: z.int32().describe('Attempts that have failed since the last success'),
    last_error: z.string().nullable(),
    last_success_at: Timestamp.nullable(),
    paused_until: Timestamp.nullable().describe('After a failure, nothing is sent before this'),
    reset_at: Timestamp.nullable().describe('When it last started afresh in the change feed'),
    reset_reason: ResetReason.nullable(),
    previous_secret_expires_at: Timestamp.nullable().describe('Until then the previous secret signs too'),
    created_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({ id: 'WebhookEndpoint', description: 'A URL to which changes of records are posted' });
export type Webhook = z.infer<typeof Webhook>;

export const WebhookWithSecret = Webhook.extend({
  secret: z.string().describe('Verifies the signatures. It is never shown again'),
}).meta({ id: 'WebhookEndpointWithSecret', description: 'An endpoint with its new signing secret' });
export type WebhookWithSecret = z.infer<typeof WebhookWithSecret>;

export const DeliveryStatus = z
  .enum(['pending', 'sent', 'failed', 'cancelled'])
  .meta({ id: 'WebhookDeliveryStatus', description: 'How far the sending of an event has come' });

export const Delivery = z
  .object({
    id: Id,
    webhook_id: Id,
    event_id: z.string().describe('The `webhook-id` header, the same on every attempt'),
    type: EventType,
    vehicle_id: Id.nullable(),
    payload: JsonValue.describe('The body that is posted'),
    status: DeliveryStatus,
    superseded: z.boolean().describe('There is a newer event about the same record'),
    attempts: z.int32(),
    response_status: z.int32().nullable().describe('Of the last attempt. Null when there was no answer'),
    error: z.string().nullable().describe('Why the last attempt failed, or why it was cancelled'),
    created_at: Timestamp,
    attempted_at: Timestamp.nullable(),
    next_attempt_at: Timestamp.nullable(),
    sent_at: Timestamp.nullable(),
  })
  .meta({ id: 'WebhookDelivery', description: 'One event for one endpoint, and how its sending went' });
export type Delivery = z.infer<typeof Delivery>;

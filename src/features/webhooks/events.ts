import { z } from 'zod';
import { Id, Timestamp } from '../../platform/procedure/index.js';
import { RecordChange, type RecordType, USUAL_TYPES } from '../changes/index.js';

export type RecordEventType = `${RecordType}.${'updated' | 'deleted'}`;
export type EventType = RecordEventType | 'webhook.test' | 'webhook.reset';

export const ResetReason = z
  .enum(['restore', 'expired', 'requested'])
  .meta({ id: 'WebhookResetReason', description: 'Why an endpoint started afresh in the change feed' });
export type ResetReason = z.infer<typeof ResetReason>;

export interface EventDefinition {
  type: EventType;
  summary: string;
  schema: z.ZodObject;
}

function defineEvent(type: EventType, summary: string, data: z.ZodRawShape): EventDefinition {
  const name = type.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase());
  const timestamp = Timestamp.describe(
    "When the event was made. A record's newer state always has a later one",
  );
  const schema = z.object({ type: z.literal(type), timestamp, data: z.object(data) });
  return { type, summary, schema: schema.meta({ id: `${name}WebhookEvent`, description: summary }) };
}

const RECORD_EVENTS = RecordChange.options.flatMap(({ shape: { type, id, vehicle_id, record } }) => [
  defineEvent(`${type.value}.updated`, `One ${type.value} was made or changed`, {
    type,
    id,
    vehicle_id,
    record: record.unwrap(),
  }),
  defineEvent(`${type.value}.deleted`, `One ${type.value} is gone, or is no longer yours`, {
    type,
    id,
    vehicle_id,
    record: z.null(),
  }),
]);

/** All that an endpoint may be sent. */
export const WEBHOOK_EVENTS: EventDefinition[] = [
  ...RECORD_EVENTS,
  defineEvent('webhook.test', 'The endpoint is being tested', { webhook_id: Id }),
  defineEvent('webhook.reset', 'The endpoint starts afresh, and changes before this may be missing', {
    webhook_id: Id,
    reason: ResetReason,
    send_existing: z.boolean().describe('Whether every existing record follows'),
  }),
];

export const WebhookEvent = z
  .union(WEBHOOK_EVENTS.map(({ schema }) => schema))
  .meta({ id: 'WebhookEvent', description: 'The body of a request to a webhook endpoint' });

export const RecordEventType = z
  .enum(RECORD_EVENTS.map(({ type }) => type as RecordEventType))
  .meta({ id: 'WebhookRecordEventType', description: 'A kind of event that an endpoint can ask for' });

export const EventType = z
  .enum(WEBHOOK_EVENTS.map(({ type }) => type))
  .meta({ id: 'WebhookEventType', description: 'A kind of event that an endpoint can be sent' });

export const eventTypeOf = ({ type, record }: RecordChange): RecordEventType =>
  `${type}.${record ? 'updated' : 'deleted'}`;

const USUAL_EVENTS = USUAL_TYPES.flatMap((type): RecordEventType[] => [`${type}.updated`, `${type}.deleted`]);

type Wishes = { event_types: RecordEventType[] | null };

export const wants = ({ event_types }: Wishes, type: EventType): boolean =>
  type.startsWith('webhook.') || (event_types ?? USUAL_EVENTS).some((wanted) => wanted === type);

export const recordTypesOf = ({ event_types }: Wishes): RecordType[] => [
  ...new Set((event_types ?? USUAL_EVENTS).map((type) => type.split('.')[0] as RecordType)),
];

import type { ZodType } from 'zod';
import type { oas31 } from 'zod-openapi';
import { type EventDefinition, WEBHOOK_EVENTS } from '../../features/webhooks/index.js';

const nameOf = ({ schema }: EventDefinition): string => String(schema.meta()?.id);

function header(name: string, description: string, required = true): oas31.ParameterObject {
  return { name, in: 'header', required, description, schema: { type: 'string' } };
}

const HEADERS = [
  header('webhook-id', 'Names the event. The same on every attempt'),
  header('webhook-timestamp', 'The time of this attempt, in seconds since 1970'),
  header(
    'webhook-signature',
    'As Standard Webhooks specifies. Two, with a space between, while secrets overlap',
  ),
  header(
    'voltrail-superseded',
    '`true` on an event that is sent again after a newer one about its record',
    false,
  ),
];

const RESPONSES: oas31.ResponsesObject = {
  '2XX': { description: 'The event was received' },
  410: { description: 'Turns the endpoint off' },
  default: { description: 'The event is sent again later, and not before the time in `Retry-After`' },
};

/** The components that `describeWebhooks` refers to. */
export const EVENT_SCHEMAS: Record<string, ZodType> = Object.fromEntries(
  WEBHOOK_EVENTS.map((event) => [nameOf(event), event.schema]),
);

/** The requests that the server makes to a webhook endpoint, by event type. */
export function describeWebhooks(): Record<string, oas31.PathItemObject> {
  return Object.fromEntries(
    WEBHOOK_EVENTS.map((event) => {
      const schema = { $ref: `#/components/schemas/${nameOf(event)}` };
      const post: oas31.OperationObject = {
        operationId: `webhookEvents.${event.type}`,
        summary: event.summary,
        tags: ['Webhooks'],
        // The signature proves the sender.
        security: [],
        parameters: HEADERS,
        requestBody: { required: true, content: { 'application/json': { schema } } },
        responses: RESPONSES,
      };
      return [event.type, { post }];
    }),
  );
}

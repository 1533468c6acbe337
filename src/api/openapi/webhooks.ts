import type { OpenAPIObject } from 'trpc-to-openapi';
import type { oas31, ZodOpenApiPathsObject } from 'zod-openapi';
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

const pathOf = ({ type }: EventDefinition): string => `/webhook-events/${type}`;

/** The generator knows no webhooks. As replies of these stand-ins, the events get their components. */
export const EVENT_PATHS: ZodOpenApiPathsObject = Object.fromEntries(
  WEBHOOK_EVENTS.map((event) => {
    const content = { 'application/json': { schema: event.schema } };
    return [pathOf(event), { get: { responses: { 200: { description: event.summary, content } } } }];
  }),
);

/** Puts the requests that the server makes to an endpoint, by event type, in the place of their stand-ins. */
export function addWebhooks(document: OpenAPIObject): void {
  for (const event of WEBHOOK_EVENTS) delete document.paths?.[pathOf(event)];
  document.webhooks = Object.fromEntries(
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

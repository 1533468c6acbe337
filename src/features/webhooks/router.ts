import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Message,
  type Procedures,
  period,
  procedureWith,
  referredBy,
  visible,
} from '../../platform/procedure/index.js';
import { vehicle } from '../accounts/index.js';
import type { Deliveries } from './deliveries.js';
import type { Endpoints } from './endpoints.js';
import { EventType } from './events.js';
import { Delivery, DeliveryStatus, Webhook, WebhookInput, WebhookWithSecret, webhook } from './schema.js';

const procedure = procedureWith({ tag: 'Webhooks' });
const ById = z.object({ webhook_id: Id });
const ByDelivery = ById.extend({ delivery_id: Id });
const vehicles = visible({ ...vehicle, param: 'vehicle_ids' });
const audited = ['name', 'event_types', 'send_existing', 'enabled'];
const DAY_S = 86_400;

export const webhooksRouter = (endpoints: Endpoints, deliveries: Deliveries): Procedures => ({
  list: procedure({
    summary: 'List your webhook endpoints',
    route: 'GET /webhooks',
    relations: [referredBy('webhook_id')],
    access: can.read(),
  })
    .output(z.array(Webhook))
    .query(({ ctx }) => endpoints.list(ctx.caller)),

  create: procedure({
    summary: 'Create a webhook endpoint',
    description:
      'Only this reply holds the secret. An API key needs the read and write scopes, and no limit to some vehicles.',
    route: 'POST /webhooks',
    status: 201,
    errors: [409],
    access: can.write(vehicles),
    audited,
  })
    .input(WebhookInput)
    .output(WebhookWithSecret)
    .mutation(({ ctx, input }) => endpoints.create(ctx.caller, input)),

  get: procedure({
    summary: 'Get a webhook endpoint',
    route: 'GET /webhooks/{webhook_id}',
    access: can.read(webhook),
    graphql: 'webhook',
  })
    .input(ById)
    .output(Webhook)
    .query(({ ctx, input }) => endpoints.get(ctx.caller, input.webhook_id)),

  update: procedure({
    summary: 'Change a webhook endpoint',
    description:
      'Fields that are left out stay. Turned on again, it goes on from where it stopped. Turning `send_existing` on sends every record.',
    route: 'PATCH /webhooks/{webhook_id}',
    aliases: ['PUT /webhooks/{webhook_id}'],
    access: can.write(webhook, vehicles),
    audited,
  })
    .input(WebhookInput.partial().extend(ById.shape))
    .output(Webhook)
    .mutation(({ ctx, input: { webhook_id, ...change } }) =>
      endpoints.update(ctx.caller, webhook_id, change),
    ),

  delete: procedure({
    summary: 'Delete a webhook endpoint, with its deliveries',
    route: 'DELETE /webhooks/{webhook_id}',
    // Somebody who has become a viewer can still stop what they started.
    access: can.manageAccount('write', webhook),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ input }) => {
      await endpoints.delete(input.webhook_id);
      return { message: 'The webhook endpoint was deleted.' };
    }),

  test: procedure({
    summary: 'Send a test event',
    description: 'One attempt, at once, even when the endpoint is off. If it arrives, retries stop waiting.',
    route: 'POST /webhooks/{webhook_id}/test',
    access: can.write(webhook),
    scarce: true,
  })
    .input(ById)
    .output(Delivery)
    .mutation(({ ctx, input }) => deliveries.test(ctx.caller, input.webhook_id)),

  rotateSecret: procedure({
    summary: "Replace an endpoint's signing secret",
    description: 'Only this reply holds the new secret. During the overlap each event is signed with both.',
    route: 'POST /webhooks/{webhook_id}/rotate-secret',
    access: can.write(webhook),
    audited: ['overlap_s'],
  })
    .input(
      ById.extend({
        overlap_s: z
          .int32()
          .min(0)
          .max(7 * DAY_S)
          .default(DAY_S)
          .describe('How long the previous secret signs too'),
      }),
    )
    .output(WebhookWithSecret)
    .mutation(({ ctx, input }) => endpoints.rotateSecret(ctx.caller, input.webhook_id, input.overlap_s)),

  deliveries: procedure({
    summary: "List an endpoint's deliveries, newest first",
    route: 'GET /webhooks/{webhook_id}/deliveries',
    paged: true,
    relations: [{ on: 'WebhookEndpoint', field: 'deliveries', args: { webhook_id: 'id' } }],
    access: can.read(webhook),
  })
    .input(
      ById.extend({
        status: DeliveryStatus.optional(),
        type: EventType.optional(),
        ...period,
        ...cursorPaging(),
      }),
    )
    .output(z.array(Delivery))
    .query(({ ctx, input }) => deliveries.list(ctx, input)),

  delivery: procedure({
    summary: 'Get a delivery',
    route: 'GET /webhooks/{webhook_id}/deliveries/{delivery_id}',
    access: can.read(webhook),
  })
    .input(ByDelivery)
    .output(Delivery)
    .query(({ ctx, input }) => deliveries.get(ctx.caller, input.webhook_id, input.delivery_id)),

  resend: procedure({
    summary: 'Send an event again',
    description:
      'With the same body and `webhook-id`. If there is a newer event about its record, it has the header `voltrail-superseded`.',
    route: 'POST /webhooks/{webhook_id}/deliveries/{delivery_id}/resend',
    status: 202,
    errors: [409],
    access: can.write(webhook),
  })
    .input(ByDelivery)
    .output(Delivery)
    .mutation(({ ctx, input }) => deliveries.resend(ctx.caller, input.webhook_id, input.delivery_id)),
});

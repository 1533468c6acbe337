import { z } from 'zod';
import {
  can,
  JsonValue,
  Message,
  type Procedures,
  procedureWith,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, group, vehicle } from '../../accounts/index.js';
import { devtool } from '../partner/schema.js';
import { DEFAULT_FIELDS, estimateCost } from './fields.js';
import { Estimate, StreamStatus, Subscription } from './schema.js';
import { type SubscriptionNeeds, subscribe, unsubscribe } from './subscriptions.js';

const procedure = procedureWith({ tag: 'Streaming' });
const errors = [401, 409, 502, 503];
const Target = z.object(fleetFilter);

export const streamingRouter = (needs: SubscriptionNeeds): Procedures => ({
  defaults: procedure({
    summary: 'Show the fields that are streamed by default, and their cost',
    ...devtool('GET', 'fleet-telemetry-defaults'),
    access: can.read(),
  })
    .output(z.object({ fields: JsonValue, estimate: Estimate }).meta({ id: 'StreamDefaults' }))
    .query(() => ({ fields: DEFAULT_FIELDS, estimate: estimateCost(DEFAULT_FIELDS) })),

  list: procedure({
    summary: "List each vehicle's telemetry configuration",
    description: 'With `vehicle_id`, Tesla is asked now. Otherwise the states are those of the hourly check.',
    ...devtool('GET', 'fleet-telemetry-config'),
    access: can.read(...FLEET),
  })
    .input(Target)
    .output(z.array(StreamStatus))
    .query(async ({ ctx: { caller }, input }) => {
      const ids = visibleVehicleIds(caller, input.vehicle_id);
      if (input.vehicle_id) await needs.streaming.check(ids);
      return needs.streaming.statuses(ids);
    }),

  subscribe: procedure({
    summary: 'Tell a vehicle, or every member of a group, to stream',
    description: 'Read each `state`: Tesla skips a car that cannot stream, and that is no HTTP error.',
    ...devtool('POST', 'fleet-telemetry-subscribe', 'fleet-telemetry-config'),
    errors,
    access: can.write(vehicle, group),
  })
    .input(Subscription)
    .output(z.array(StreamStatus))
    .mutation(({ ctx, input }) => subscribe(needs, ctx.caller, input)),

  delete: procedure({
    summary: 'Delete the telemetry configuration of a vehicle or a group',
    ...devtool('DELETE', 'fleet-telemetry-config'),
    errors,
    access: can.write(vehicle, group),
  })
    .input(Target)
    .output(Message)
    .mutation(async ({ ctx, input }) => ({ message: await unsubscribe(needs, ctx.caller, input) })),
});

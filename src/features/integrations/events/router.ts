import { z } from 'zod';
import { type Caller, can, Id, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { groupFilter, vehicle } from '../../accounts/index.js';
import type { Feed } from './feed.js';
import { FleetEvent, SignalEvent } from './schema.js';

const procedure = procedureWith({ tag: 'Telemetry' });

const Filter = z.object({
  vehicle_id: Id.optional().describe('Without it, every vehicle'),
  group_id: Id.optional(),
  fields: z.array(z.string()).max(500).optional().describe('Without it, every signal'),
});

function matches(caller: Caller, { fields }: z.infer<typeof Filter>, event: FleetEvent): boolean {
  if (caller.vehicleIds && !caller.vehicleIds.has(event.vehicle_id)) return false;
  return event.event !== 'signal' || !fields || fields.includes(event.field);
}

export const eventsRouter = (feed: Feed): Procedures => ({
  stream: procedure({
    summary: 'Follow signals, drives, charges, states and your alerts as they happen',
    description: 'A subscriber that falls far behind gets only the latest value of each field.',
    route: 'GET /events',
    access: can.read(vehicle, groupFilter),
    graphql: 'events',
    event: FleetEvent,
  })
    .input(Filter)
    .subscription(({ ctx, input, signal }) => {
      const wants = (event: FleetEvent): event is FleetEvent => matches(ctx.caller, input, event);
      return feed.subscribe(input.vehicle_id, wants, signal, ctx.caller.userId);
    }),

  signals: procedure({
    summary: 'Follow signals as they arrive',
    route: 'GET /events/signals',
    access: can.read(vehicle, groupFilter),
    graphql: 'signals',
    event: SignalEvent,
  })
    .input(Filter)
    .subscription(({ ctx, input, signal }) => {
      const wants = (event: FleetEvent): event is SignalEvent =>
        event.event === 'signal' && matches(ctx.caller, input, event);
      return feed.subscribe(input.vehicle_id, wants, signal);
    }),
});

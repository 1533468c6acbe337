import { can, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { groupFilter, vehicle } from '../../accounts/index.js';
import type { Feed } from './feed.js';
import { EventFilter, FleetEvent, FleetEventFilter, SignalEvent } from './schema.js';

const procedure = procedureWith({ tag: 'Telemetry' });

export const eventsRouter = (feed: Feed): Procedures => ({
  stream: procedure({
    summary: 'Follow signals, drives, charges, states and your alerts as they happen',
    description:
      'With `after` or `Last-Event-ID` it first gives the records that changed since, then the current value of each signal. A subscriber that falls far behind gets only the latest value of each field.',
    route: 'GET /events',
    errors: [410],
    access: can.read(vehicle, groupFilter),
    graphql: 'events',
    event: FleetEvent,
    tracked: 'with after',
  })
    .input(FleetEventFilter)
    .subscription(({ ctx, input, signal }) => feed.subscribe(ctx, input, signal, { records: true })),

  signals: procedure({
    summary: 'Follow signals as they arrive',
    description: 'With `after` or `Last-Event-ID` it first gives the current value of each signal.',
    route: 'GET /events/signals',
    access: can.read(vehicle, groupFilter),
    graphql: 'signals',
    event: SignalEvent,
    tracked: 'with after',
  })
    .input(EventFilter)
    .subscription(({ ctx, input, signal }) => feed.subscribe(ctx, input, signal, { records: false })),
});

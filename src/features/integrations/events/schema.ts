import { z } from 'zod';
import { Id, resumption, Timestamp, viewedJson } from '../../../platform/procedure/index.js';
import { ChargingSession, Drive, StateSpan } from '../../history/index.js';
import { Alert } from '../../rules/index.js';
import { valueView } from '../../vehicles/index.js';

export const EventFilter = z.object({
  vehicle_id: Id.optional().describe('Without it, every vehicle'),
  group_id: Id.optional(),
  fields: z.array(z.string()).max(500).optional().describe('Without it, every signal'),
  ...resumption,
});

const Only = z.array(Id).max(500).optional();
export const FleetEventFilter = EventFilter.extend({
  signals_of: Only.describe('Signals come only from these vehicles'),
  records_of: Only.describe('Drives, charges and states come only from these vehicles. Alerts come from all'),
});
export type EventFilter = z.infer<typeof FleetEventFilter>;

const cursor = z
  .string()
  .optional()
  .describe("Pass it as `after` to go on from here. Only in GraphQL: elsewhere it is the event's id");

export const SignalEvent = z
  .object({
    event: z.literal('signal'),
    vehicle_id: Id,
    field: z.string(),
    value: viewedJson(valueView),
    ts: Timestamp,
    cursor,
  })
  .meta({ id: 'SignalEvent', description: "A stream's news of a signal's value, in SI units" });
export type SignalEvent = z.infer<typeof SignalEvent>;

export const FleetEvent = z
  .discriminatedUnion('event', [
    SignalEvent,
    Drive.extend({ event: z.literal('drive'), cursor }).meta({
      id: 'DriveEvent',
      description: "A stream's news of a drive, with the drive's fields",
    }),
    ChargingSession.extend({ event: z.literal('charge'), cursor }).meta({
      id: 'ChargeEvent',
      description: "A stream's news of a charge, with the charge's fields",
    }),
    StateSpan.extend({ event: z.literal('state'), cursor }).meta({
      id: 'StateEvent',
      description: "A stream's news that a vehicle's state changed",
    }),
    Alert.extend({ event: z.literal('alert'), cursor }).meta({
      id: 'AlertEvent',
      description: "A stream's news of an alert, with the alert's fields",
    }),
  ])
  .meta({ id: 'FleetEvent', description: 'One event of the live stream. `event` tells which kind' });
export type FleetEvent = z.infer<typeof FleetEvent>;

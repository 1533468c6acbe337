import { z } from 'zod';
import { Id, JsonValue, Timestamp } from '../../../platform/procedure/index.js';
import { ChargingSession, Drive, StateSpan } from '../../history/index.js';
import { Alert } from '../../rules/index.js';

export const SignalEvent = z
  .object({ event: z.literal('signal'), vehicle_id: Id, field: z.string(), value: JsonValue, ts: Timestamp })
  .meta({ id: 'SignalEvent' });
export type SignalEvent = z.infer<typeof SignalEvent>;

export const FleetEvent = z
  .discriminatedUnion('event', [
    SignalEvent,
    Drive.extend({ event: z.literal('drive') }).meta({ id: 'DriveEvent' }),
    ChargingSession.extend({ event: z.literal('charge') }).meta({ id: 'ChargeEvent' }),
    StateSpan.extend({ event: z.literal('state') }).meta({ id: 'StateEvent' }),
    Alert.extend({ event: z.literal('alert') }).meta({ id: 'AlertEvent' }),
  ])
  .meta({ id: 'FleetEvent' });
export type FleetEvent = z.infer<typeof FleetEvent>;

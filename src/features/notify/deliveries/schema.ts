import { z } from 'zod';
import { Id, Measure, Timestamp } from '../../../platform/procedure/index.js';

export const DeliveryStatus = z
  .enum(['pending', 'sent', 'failed', 'cancelled'])
  .meta({ id: 'DeliveryStatus', description: "How far a notification's delivery has come" });

export const Delivery = z
  .object({
    id: Id,
    delivery_id: z.string().describe('The same on every attempt'),
    channel_id: Id,
    vehicle_id: Id.nullable(),
    alert_id: Id.nullable(),
    event: z.string(),
    severity: z.string(),
    title: z.string(),
    message: z.string(),
    status: DeliveryStatus,
    attempts: z.int32(),
    error: z.string().nullable().describe('Why the last attempt failed'),
    created_at: Timestamp,
    next_attempt_at: Timestamp.nullable(),
    sent_at: Timestamp.nullable(),
  })
  .meta({
    id: 'NotificationLogEntry',
    description: 'One delivery of a notification to a channel, with its attempts',
  });
export type Delivery = z.infer<typeof Delivery>;

export const Stats = z
  .object({
    total_sent: z.int32(),
    total_failed: z.int32().describe('Given up on. A message that awaits a retry is pending'),
    total_pending: z.int32(),
    success_rate: Measure.describe('Sent over sent plus failed, from 0 to 1; null when both are 0'),
    mean_delay_s: Measure.describe('From queued to sent, retries and quiet hours included'),
    last_sent_at: Timestamp.nullable(),
  })
  .meta({ id: 'NotificationStats', description: 'Counts of deliveries by outcome, and their mean delay' });
export type Stats = z.infer<typeof Stats>;

export const Analytics = Stats.extend({
  by_channel: z.array(
    Stats.extend({ channel_id: Id }).meta({
      id: 'NotificationsOfChannel',
      description: 'Counts of the deliveries to one channel',
    }),
  ),
  by_event: z.array(
    Stats.extend({ event: z.string() }).meta({
      id: 'NotificationsOfEvent',
      description: 'Counts of the deliveries of one kind of event',
    }),
  ),
  by_day: z.array(
    Stats.extend({ date: z.string() }).meta({
      id: 'NotificationsOfDay',
      description: 'Counts of the deliveries on one day',
    }),
  ),
}).meta({
  id: 'NotificationAnalytics',
  description: 'Counts of deliveries, in all and by channel, day and event',
});
export type Analytics = z.infer<typeof Analytics>;

import { z } from 'zod';
import {
  can,
  Id,
  type Procedures,
  paging,
  period,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { channel } from '../channels/schema.js';
import type { Needs } from '../needs.js';
import { analyseDeliveries, countDeliveries, listDeliveries } from './log.sql.js';
import { Analytics, Delivery, DeliveryStatus, Stats } from './schema.js';

const procedure = procedureWith({ tag: 'Notifications' });

export const deliveriesRouter = ({ db, settings }: Needs<'db' | 'settings'>): Procedures => ({
  logs: procedure({
    summary: 'List your notifications, newest first',
    route: 'GET /notifications/logs',
    relations: [{ on: 'NotificationChannel', field: 'deliveries', args: { channel_id: 'id' } }],
    access: can.read(channel),
  })
    .input(z.object({ channel_id: Id.optional(), status: DeliveryStatus.optional(), ...period, ...paging() }))
    .output(z.array(Delivery))
    .query(({ ctx, input }) => listDeliveries(db, ctx.caller, input)),

  stats: procedure({
    summary: 'Count sent and failed notifications',
    route: 'GET /notifications/stats',
    access: can.read(),
  })
    .input(z.object(period))
    .output(Stats)
    .query(({ ctx, input }) => countDeliveries(db, ctx.caller, input)),

  analytics: procedure({
    summary: 'Count notifications by channel, event and day',
    route: 'GET /notifications/analytics',
    access: can.read(),
  })
    .input(z.object(period))
    .output(Analytics)
    .query(async ({ ctx: { caller }, input }) =>
      analyseDeliveries(db, caller, input, await settings.timezoneOf(caller.userId)),
    ),

  metrics: procedure({
    summary: "Count one channel's notifications",
    route: 'GET /notifications/{channel_id}/metrics',
    access: can.read(channel),
  })
    .input(z.object({ channel_id: Id, ...period }))
    .output(Stats)
    .query(({ ctx, input }) => countDeliveries(db, ctx.caller, input)),
});

import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  type Procedures,
  period,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { channel } from '../channels/schema.js';
import type { Needs } from '../needs.js';
import { analyseDeliveries, countDeliveries, listDeliveries } from './log.sql.js';
import { Analytics, Delivery, DeliveryStatus, Stats } from './schema.js';

const procedure = procedureWith({ tag: 'Notifications' });
const DeliveryFilter = z.object({ channel_id: Id.optional(), ...fleetFilter, ...period });

export const deliveriesRouter = ({ db, settings }: Needs<'db' | 'settings'>): Procedures => ({
  logs: procedure({
    summary: 'List your notifications, newest first',
    route: 'GET /notifications/logs',
    relations: [
      { on: 'Alert', field: 'deliveries', args: { alert_id: 'id' } },
      { on: 'NotificationChannel', field: 'deliveries', args: { channel_id: 'id' } },
    ],
    paged: true,
    access: can.read(channel, ...FLEET),
  })
    .input(
      DeliveryFilter.extend({
        alert_id: Id.optional(),
        status: DeliveryStatus.optional(),
        ...cursorPaging(),
      }),
    )
    .output(z.array(Delivery))
    .query(({ ctx, input }) => listDeliveries(db, ctx, input)),

  stats: procedure({
    summary: 'Count sent and failed notifications',
    route: 'GET /notifications/stats',
    access: can.read(channel, ...FLEET),
  })
    .input(DeliveryFilter)
    .output(Stats)
    .query(({ ctx, input }) => countDeliveries(db, ctx.caller, input)),

  analytics: procedure({
    summary: 'Count notifications by channel, event and day',
    route: 'GET /notifications/analytics',
    access: can.read(channel, ...FLEET),
  })
    .input(DeliveryFilter)
    .output(Analytics)
    .query(async ({ ctx: { caller }, input }) =>
      analyseDeliveries(db, caller, input, await settings.timezoneOf(caller.userId)),
    ),

  metrics: procedure({
    summary: "Count one channel's notifications",
    route: 'GET /notifications/{channel_id}/metrics',
    access: can.read(channel, ...FLEET),
  })
    .input(DeliveryFilter.extend({ channel_id: Id }))
    .output(Stats)
    .query(({ ctx, input }) => countDeliveries(db, ctx.caller, input)),
});

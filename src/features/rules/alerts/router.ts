import { z } from 'zod';
import {
  can,
  Id,
  Message,
  paging,
  procedure,
  router,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { Alert, alert } from './schema.js';

const tag = 'Alerts';
const VISIBLE = 'owner_id = $1 and ($2::int[] is null or vehicle_id = any($2))';

export const alertsRouter = router({
  list: procedure({
    tag,
    summary: 'List your alerts, newest first',
    route: 'GET /alerts',
    access: can.read(...FLEET),
  })
    .input(z.object({ ...fleetFilter, read: z.boolean().optional(), ...paging() }))
    .output(z.array(Alert))
    .query(({ ctx: { services, caller }, input }) =>
      services.db.query<Alert>(
        `select * from alerts where ${VISIBLE} and read = coalesce($3, read) order by id desc limit $4 offset $5`,
        [caller.userId, visibleVehicleIds(caller, input.vehicle_id), input.read, input.limit, input.offset],
      ),
    ),

  markRead: procedure({
    tag,
    summary: 'Mark an alert as read',
    route: 'POST /alerts/{alert_id}/read',
    access: can.write(alert),
  })
    .input(z.object({ alert_id: Id }))
    .output(Message)
    .mutation(async ({ ctx: { services, caller }, input }) => {
      const rows = await services.db.query(
        `update alerts set read = true where ${VISIBLE} and id = $3 returning id`,
        [caller.userId, visibleVehicleIds(caller, undefined), input.alert_id],
      );
      return rows.length > 0 ? { message: 'The alert was marked as read.' } : alert.missing();
    }),

  markAllRead: procedure({
    tag,
    summary: 'Mark all your alerts as read',
    route: 'POST /alerts/read-all',
    access: can.write(),
  })
    .output(Message)
    .mutation(async ({ ctx: { services, caller } }) => {
      await services.db.query(`update alerts set read = true where ${VISIBLE} and not read`, [
        caller.userId,
        visibleVehicleIds(caller, undefined),
      ]);
      return { message: 'All alerts were marked as read.' };
    }),
});

import { z } from 'zod';
import { defined } from '../../../platform/database/index.js';
import {
  batched,
  type CallContext,
  type Caller,
  can,
  Id,
  Message,
  type Procedures,
  paging,
  procedureWith,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { AlertEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { Alert, alert } from './schema.js';

const procedure = procedureWith({ tag: 'Alerts' });

function visibleTo(caller: Caller, vehicleId?: number): { owner_id: number; vehicle_id?: number[] } {
  const ids = visibleVehicleIds(caller, vehicleId);
  return { owner_id: caller.userId, ...(ids && { vehicle_id: ids }) };
}

function alertReader(db: Needs['db']): (ctx: CallContext, id: number) => Promise<Alert> {
  const find = batched(async (ctx: CallContext, ids: readonly number[]) => {
    const rows = await db.em().find(AlertEntity, { ...visibleTo(ctx.caller), id: [...ids] });
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => byId.get(id));
  });
  return async (ctx, id) => (await find(ctx, id)) ?? alert.missing();
}

export const alertsRouter = ({ db }: Needs<'db'>, read = alertReader(db)): Procedures => ({
  list: procedure({
    summary: 'List your alerts, newest first',
    route: 'GET /alerts',
    relations: [
      { on: 'Vehicle', field: 'alerts', args: { vehicle_id: 'id' } },
      { on: 'Group', field: 'alerts', args: { group_id: 'id' } },
    ],
    access: can.read(...FLEET),
  })
    .input(z.object({ ...fleetFilter, read: z.boolean().optional(), ...paging() }))
    .output(z.array(Alert))
    .query(({ ctx, input: { vehicle_id, read, limit, offset } }) =>
      db
        .em()
        .find(
          AlertEntity,
          { ...visibleTo(ctx.caller, vehicle_id), ...defined({ read }) },
          { orderBy: { id: 'desc' }, limit, offset },
        ),
    ),

  get: procedure({
    summary: 'Get an alert',
    route: 'GET /alerts/{alert_id}',
    access: can.read(alert),
    graphql: 'findAlert',
    relations: [
      { field: 'alert', args: { alert_id: 'alert_id' } },
      { on: 'AlertEvent', field: 'record', args: { alert_id: 'id' } },
    ],
  })
    .input(z.object({ alert_id: Id }))
    .output(Alert)
    .query(({ ctx, input }) => read(ctx, input.alert_id)),

  markRead: procedure({
    summary: 'Mark an alert as read',
    route: 'POST /alerts/{alert_id}/read',
    access: can.write(alert),
  })
    .input(z.object({ alert_id: Id }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const where = { ...visibleTo(ctx.caller), id: input.alert_id };
      const found = await db.em().nativeUpdate(AlertEntity, where, { read: true });
      return found > 0 ? { message: 'The alert was marked as read.' } : alert.missing();
    }),

  markAllRead: procedure({
    summary: 'Mark all your alerts as read',
    route: 'POST /alerts/read-all',
    access: can.write(),
  })
    .output(Message)
    .mutation(async ({ ctx }) => {
      await db.em().nativeUpdate(AlertEntity, { ...visibleTo(ctx.caller), read: false }, { read: true });
      return { message: 'All alerts were marked as read.' };
    }),
});

import { z } from 'zod';
import { defined } from '../../../platform/database/index.js';
import {
  batched,
  type CallContext,
  type Caller,
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  Message,
  type Procedures,
  period,
  procedureWith,
  visible,
  visibleVehicleIds,
  within,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { AlertEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { Alert, alert } from './schema.js';

const procedure = procedureWith({ tag: 'Alerts' });

const ORDER = listOrder('alerts', { id: 'int desc' });

function visibleTo(caller: Caller, vehicleId?: number): { owner_id: number; vehicle_id?: number[] } {
  const ids = visibleVehicleIds(caller, vehicleId);
  return { owner_id: caller.userId, ...(ids && { vehicle_id: ids }) };
}

function alertReader(db: Needs['db']): (ctx: CallContext, id: number) => Promise<Alert> {
  const find = batched(async (_, ids: readonly number[]) => {
    const rows = await db.em().find(AlertEntity, { id: [...ids] });
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => byId.get(id));
  });
  return async (ctx, id) => {
    const row = await find(ctx, id);
    const { userId, vehicleIds } = ctx.caller;
    return row?.owner_id === userId && (vehicleIds?.has(row.vehicle_id) ?? true) ? row : alert.missing();
  };
}

export const alertsRouter = ({ db }: Needs<'db'>, read = alertReader(db)): Procedures => ({
  list: procedure({
    summary: 'List your alerts, newest first',
    description: 'The period goes by `occurred_at`.',
    route: 'GET /alerts',
    relations: [
      { on: 'AlertRule', field: 'alerts', args: { rule_id: 'id' } },
      { on: 'Vehicle', field: 'alerts', args: { vehicle_id: 'id' } },
      { on: 'Group', field: 'alerts', args: { group_id: 'id' } },
    ],
    paged: true,
    access: can.read(...FLEET),
  })
    .input(
      z.object({
        ...fleetFilter,
        read: z.boolean().optional(),
        rule_id: Id.optional(),
        ...cursorPaging(),
        ...period,
      }),
    )
    .output(z.array(Alert))
    .query(({ ctx, input }) => {
      const where = defined({
        ...visibleTo(ctx.caller, input.vehicle_id),
        read: input.read,
        rule_id: input.rule_id,
        occurred_at: within(input),
      });
      return findPage(ctx, ORDER, input, { db, entity: AlertEntity, where });
    }),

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
    description: 'With a filter, only those that the list gives for it.',
    access: can.write(...FLEET.map(visible)),
  })
    .input(z.object({ ...fleetFilter, ...period }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const unread = { ...visibleTo(ctx.caller, input.vehicle_id), occurred_at: within(input), read: false };
      await db.em().nativeUpdate(AlertEntity, unread, { read: true });
      return { message: 'All alerts were marked as read.' };
    }),
});

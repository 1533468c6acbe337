import { type CallContext, visibleVehicleIds } from '../../../platform/procedure/index.js';

/** The ids of the vehicles that a call covers, in order. */
export async function fleetIds(ctx: CallContext, only?: number): Promise<number[]> {
  const visible = visibleVehicleIds(ctx.caller, only);
  if (visible) return visible.sort((a, b) => a - b);
  const rows = await ctx.services.db.query<{ id: number }>('select id from vehicles order by id');
  return rows.map(({ id }) => id);
}

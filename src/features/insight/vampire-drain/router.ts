import { z } from 'zod';
import {
  type CallContext,
  can,
  paging,
  procedure,
  router,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { dateRange, FLEET, fleetFilter, resolveDates } from '../../accounts/index.js';
import { measureParks, statsOf } from './measure.js';
import { findParks } from './parks.js';
import { VampireDrain, VampireDrainStats } from './schema.js';

const tag = 'Vampire Drain';
const Selection = z.object({
  ...fleetFilter,
  ...dateRange,
  min_hours: z.number().min(1).max(168).default(6).describe('Leave out shorter stays'),
});

async function eventsOf(ctx: CallContext, input: z.infer<typeof Selection>): Promise<VampireDrain[]> {
  const { from, to } = await resolveDates(ctx.services.settings, ctx.caller, input);
  const vehicleIds = visibleVehicleIds(ctx.caller, input.vehicle_id);
  return measureParks(
    ctx.services.signalLog,
    await findParks(ctx.services.db, { ...input, from, to, vehicleIds }),
  );
}

export const vampireDrainRouter = router({
  list: procedure({
    tag,
    summary: 'List what was lost while parked, newest first',
    route: 'GET /vampire-drain',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'vampire_drain', args: { vehicle_id: 'id' } }],
  })
    .input(Selection.extend(paging()))
    .output(z.array(VampireDrain))
    .query(({ ctx, input }) => eventsOf(ctx, input)),

  stats: procedure({
    tag,
    summary: 'Total what was lost while parked',
    route: 'GET /vampire-drain/stats',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'vampire_drain_stats', args: { vehicle_id: 'id' } }],
  })
    .input(Selection)
    .output(VampireDrainStats)
    .query(async ({ ctx, input }) => statsOf(await eventsOf(ctx, input))),
});

import { z } from 'zod';
import { can, Id, type Procedures, procedure, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { vehicleFilter } from '../../accounts/index.js';
import type { Poller } from './poller.js';
import { PollingStatus } from './schema.js';

export const pollingRouter = (poller: Poller): Procedures => ({
  status: procedure({
    tag: 'Polling',
    summary: 'Show when each linked vehicle is polled next, and why',
    route: 'GET /polling/status',
    access: can.read(vehicleFilter),
  })
    .input(z.object({ vehicle_id: Id.optional() }))
    .output(PollingStatus)
    .query(({ ctx, input }) => poller.status(visibleVehicleIds(ctx.caller, input.vehicle_id))),
});

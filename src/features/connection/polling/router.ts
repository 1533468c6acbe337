import { z } from 'zod';
import { can, Id, procedure, router, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { vehicleFilter } from '../../accounts/index.js';
import { PollingStatus } from './schema.js';

export const pollingRouter = router({
  status: procedure({
    tag: 'Polling',
    summary: 'Show when each linked vehicle is polled next, and why',
    route: 'GET /polling/status',
    access: can.read(vehicleFilter),
  })
    .input(z.object({ vehicle_id: Id.optional() }))
    .output(PollingStatus)
    .query(({ ctx, input }) => ctx.services.poller.status(visibleVehicleIds(ctx.caller, input.vehicle_id))),
});

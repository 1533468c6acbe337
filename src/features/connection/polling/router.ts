import { z } from 'zod';
import { can, type Procedures, procedure, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import type { Poller } from './poller.js';
import { PollingStatus } from './schema.js';

export const pollingRouter = (poller: Poller): Procedures => ({
  status: procedure({
    tag: 'Polling',
    summary: 'Show when each linked vehicle is polled next, and why',
    route: 'GET /polling/status',
    access: can.read(...FLEET),
  })
    .input(z.object(fleetFilter))
    .output(PollingStatus)
    .query(({ ctx, input }) => poller.status(visibleVehicleIds(ctx.caller, input.vehicle_id))),
});

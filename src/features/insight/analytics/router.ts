import { can, procedure, router } from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import { resolveScope, ScopeInput } from '../../history/index.js';
import { FleetSummary, summarise } from './summarise.js';

export const analyticsRouter = router({
  fleet: procedure({
    tag: 'Analytics',
    summary: 'Total the driving and charging of the fleet, and of each vehicle',
    description: 'Over all time, unless a period is given.',
    route: 'GET /analytics/fleet',
    access: can.read(...FLEET),
  })
    .input(ScopeInput)
    .output(FleetSummary)
    .query(async ({ ctx, input }) => {
      const scope = await resolveScope(ctx.services, ctx.caller, input);
      return summarise(ctx.services, scope.vehicleIds, scope);
    }),
});

import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import { resolveScope, ScopeInput } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { FleetSummary, summarise } from './summarise.js';

export const analyticsRouter = (needs: Needs<'db' | 'settings'>): Procedures => ({
  fleet: procedure({
    tag: 'Analytics',
    summary: 'Total the driving and charging of the fleet, and of each vehicle',
    description: 'Over all time, unless a period is given.',
    route: 'GET /analytics/fleet',
    relations: [{ on: 'Group', field: 'analytics', args: { group_id: 'id' } }],
    access: can.read(...FLEET),
  })
    .input(ScopeInput)
    .output(FleetSummary)
    .query(async ({ ctx, input }) => {
      const scope = await resolveScope(needs, ctx.caller, input);
      return summarise(needs, scope.vehicleIds, scope);
    }),
});

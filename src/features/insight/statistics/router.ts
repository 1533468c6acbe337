import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import { resolveScope } from '../../history/index.js';
import { Statistics, StatisticsInput } from './schema.js';
import { type StatisticsNeeds, statisticsOf } from './statistics.js';

export const statisticsRouter = (needs: StatisticsNeeds): Procedures => ({
  get: procedure({
    tag: 'Analytics',
    summary: 'Get the statistics of a week, month or year',
    description: 'A drive or charge counts where it started. The ledger shares what lies across a boundary.',
    route: 'GET /statistics',
    access: can.read(...FLEET),
    graphql: 'statistics',
    relations: [{ on: 'Vehicle', field: 'statistics', args: { vehicle_id: 'id' } }],
  })
    .input(StatisticsInput)
    .output(Statistics)
    .query(async ({ ctx, input }) => {
      const { vehicle_id, timezone } = input;
      return statisticsOf(needs, ctx, await resolveScope(needs, ctx.caller, { vehicle_id, timezone }), input);
    }),
});

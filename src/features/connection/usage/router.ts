import { z } from 'zod';
import { can, procedure, router } from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { listLogs, logStats } from './log-queries.js';
import { usageHistory, usageSummary } from './reports.js';
import { ApiLog, ApiLogStats, ApiUsage, HistoryQuery, LogFilter, LogQuery, UsageBucket } from './schema.js';

const common = { tag: 'System', access: can.read(...FLEET) };

export const apiUsageRouter = router({
  get: procedure({
    ...common,
    summary: "Get this month's use of the vendor's API, with its cost and a forecast",
    route: 'GET /system/api-usage',
    graphql: 'apiUsage',
  })
    .input(z.object(fleetFilter))
    .output(ApiUsage)
    .query(({ ctx, input }) => usageSummary(ctx, input)),

  history: procedure({
    ...common,
    summary: 'List use and cost over time, oldest first',
    description: 'Buckets with nothing billed are left out.',
    route: 'GET /system/api-usage/history',
  })
    .input(HistoryQuery)
    .output(z.array(UsageBucket))
    .query(({ ctx, input }) => usageHistory(ctx, input)),
});

export const apiLogsRouter = router({
  list: procedure({
    ...common,
    summary: 'List calls to the vendor, newest first',
    description: 'You see your own. An admin also sees those of the install itself.',
    route: 'GET /api-logs',
  })
    .input(LogQuery)
    .output(z.array(ApiLog))
    .query(({ ctx, input }) => listLogs(ctx, input)),

  stats: procedure({ ...common, summary: 'Sum up the calls to the vendor', route: 'GET /api-logs/stats' })
    .input(LogFilter)
    .output(ApiLogStats)
    .query(({ ctx, input }) => logStats(ctx, input)),
});

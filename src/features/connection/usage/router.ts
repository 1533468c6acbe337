import { z } from 'zod';
import { can, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { type ReportNeeds, usageHistory, usageSummary } from './reports.js';
import { ApiLog, ApiLogStats, ApiUsage, HistoryQuery, LogFilter, LogQuery, UsageBucket } from './schema.js';
import { findCalls, sumUpCalls } from './usage.sql.js';

const procedure = procedureWith({ tag: 'System', access: can.read(...FLEET) });

export const apiUsageRouter = (needs: ReportNeeds): Procedures => ({
  get: procedure({
    summary: "Get this month's use of the vendor's API, with its cost and a forecast",
    route: 'GET /system/api-usage',
    graphql: 'apiUsage',
  })
    .input(z.object(fleetFilter))
    .output(ApiUsage)
    .query(({ ctx, input }) => usageSummary(needs, ctx.caller, input)),

  history: procedure({
    summary: 'List use and cost over time, oldest first',
    description: 'Buckets with nothing billed are left out.',
    route: 'GET /system/api-usage/history',
  })
    .input(HistoryQuery)
    .output(z.array(UsageBucket))
    .query(({ ctx, input }) => usageHistory(needs, ctx.caller, input)),
});

export const apiLogsRouter = ({ db, usage }: ReportNeeds): Procedures => ({
  list: procedure({
    summary: 'List calls to the vendor, newest first',
    description: 'You see your own. An admin also sees those of the install itself.',
    route: 'GET /api-logs',
    paged: true,
  })
    .input(LogQuery)
    .output(z.array(ApiLog))
    .query(({ ctx, input }) => usage.flush().then(() => findCalls(db, ctx, input))),

  stats: procedure({ summary: 'Sum up the calls to the vendor', route: 'GET /api-logs/stats' })
    .input(LogFilter)
    .output(ApiLogStats)
    .query(({ ctx, input }) => usage.flush().then(() => sumUpCalls(db, ctx.caller, input))),
});

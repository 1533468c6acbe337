import { z } from 'zod';
import {
  cursorPaging,
  DateOrTime,
  Id,
  Measure,
  period,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { fleetFilter, TimeZone } from '../../accounts/index.js';

/** May pass the 32 bits of a GraphQL integer. */
const Total = z.number();

const amounts = {
  signals: Total,
  commands: Total,
  data_requests: Total,
  wakes: Total,
  estimated_usd: z.number(),
};

export const ApiUsage = z
  .object({
    total_calls: Total.describe('Ever, the free ones included'),
    calls_today: Total.describe('Since midnight in your time zone'),
    month_start: Timestamp,
    month_end: Timestamp,
    ...amounts,
    forecast_usd: z.number().describe('For the whole month, at the rate so far'),
    budget_usd: z.number(),
    over_budget: z.boolean().describe("The whole install's forecast exceeds the budget"),
    suspended: z.boolean(),
    vehicles: z.array(
      z
        .object({ vehicle_id: Id, ...amounts })
        .meta({ id: 'VehicleApiUsage', description: "One vehicle's use of Tesla's API this month" }),
    ),
  })
  .meta({
    id: 'ApiUsage',
    description: "This month's use of Tesla's API, and its estimated cost against the budget",
  });
export type ApiUsage = z.infer<typeof ApiUsage>;

/** Keeps the type under which clients know it. */
const ReleasedBound = DateOrTime.meta({ format: 'date-time' }).optional();

export const HistoryQuery = z.object({
  ...fleetFilter,
  from: period.from.describe('Inclusive. Default: 30 days before `to`'),
  to: period.to.describe('Exclusive. Default: now'),
  start: ReleasedBound.describe('As `from`, or the first day'),
  end: ReleasedBound.describe('As `to`, or the last day, inclusive'),
  bucket: z
    .enum(['hour', 'day', 'week', 'month'])
    .meta({ id: 'ApiUsageBucketSize', description: 'The length of time by which API usage is totalled' })
    .default('day'),
  timezone: TimeZone.optional().describe('Default: the one in your settings'),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

export const UsageBucket = z
  .object({ start: Timestamp, ...amounts })
  .meta({ id: 'ApiUsageBucket', description: "The use of Tesla's API in one hour, day, week or month" });
export type UsageBucket = z.infer<typeof UsageBucket>;
export type Counts = Omit<UsageBucket, 'start' | 'estimated_usd'>;

export const LogFilter = z.object({
  ...fleetFilter,
  ...period,
  method: z.string().max(10).optional(),
  status_code: z.int32().min(100).max(599).optional(),
});
export type LogFilter = z.infer<typeof LogFilter>;

export const LogQuery = LogFilter.extend(cursorPaging());
export type LogQuery = z.infer<typeof LogQuery>;

export const ApiLog = z
  .object({
    id: z.number(),
    timestamp: Timestamp,
    vehicle_id: Id.nullable(),
    method: z.string(),
    path: z.string(),
    via: z.string(),
    status_code: z.int32().nullable().describe('Null when no reply came'),
    duration_ms: z.number(),
    billing: z.string().nullable().describe('`data`, `command` or `wake`; null when free'),
    request_body: z.string().nullable().describe('JSON with secrets masked, cut at 4,000 characters'),
    error: z.string().nullable(),
  })
  .meta({ id: 'ApiLog', description: 'One request that this server made to Tesla or a relay' });
export type ApiLog = z.infer<typeof ApiLog>;

export const ApiLogStats = z
  .object({
    total_calls: Total,
    billed_calls: Total,
    error_count: Total.describe('Calls with no reply, or a status of 400 or more'),
    error_rate: Measure.describe('From 0 to 1'),
    avg_duration_ms: Measure,
    p95_duration_ms: Measure,
    by_status: z.array(
      z
        .object({ status_code: z.int32().nullable(), count: Total })
        .meta({ id: 'ApiStatusCount', description: 'How many requests to Tesla ended with one HTTP status' }),
    ),
  })
  .meta({ id: 'ApiLogStats', description: 'Counts and timings of the requests made to Tesla' });
export type ApiLogStats = z.infer<typeof ApiLogStats>;

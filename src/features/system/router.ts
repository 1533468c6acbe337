import { z } from 'zod';
import { errorCatalogue } from '../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import { AI_FEATURES } from '../../platform/config/index.js';
import { VERSION } from '../../platform/package.js';
import { can, procedure, router, Timestamp, visibleVehicleIds } from '../../platform/procedure/index.js';
import { listVehicleIds } from '../../signals/index.js';
import { LinkStatus } from '../connection/index.js';
import { reviewConfig } from './config-review.js';
import { checkParts } from './health.js';

const tag = 'System';
const Condition = z.enum(['ok', 'degraded']).meta({ id: 'SystemCondition' });

export const systemRouter = router({
  status: procedure({
    tag,
    summary: 'Get the state of the server',
    route: 'GET /system/status',
    access: can.read(),
  })
    .output(
      z
        .object({
          status: Condition,
          uptime_seconds: z.number(),
          database: Condition,
          tesla_api: LinkStatus.shape.state.describe("The caller's link. Tesla is not called"),
        })
        .meta({ id: 'SystemStatus' }),
    )
    .query(async ({ ctx }) => {
      const down = (await checkParts(ctx.services)).filter(({ healthy }) => !healthy);
      return {
        status: down.length > 0 ? 'degraded' : 'ok',
        uptime_seconds: Math.floor(process.uptime()),
        database: down.some(({ name }) => name === 'database' || name === 'schema') ? 'degraded' : 'ok',
        tesla_api: (await ctx.services.tesla.status(ctx.caller.userId)).state,
      };
    }),

  health: procedure({
    tag,
    summary: 'Check each part of the server',
    route: 'GET /system/health',
    access: can.read(),
  })
    .output(
      z
        .object({
          status: Condition,
          components: z.array(
            z.object({ name: z.string(), healthy: z.boolean() }).meta({ id: 'SystemComponent' }),
          ),
        })
        .meta({ id: 'SystemHealth' }),
    )
    .query(async ({ ctx }) => {
      const components = await checkParts(ctx.services);
      return { status: components.every(({ healthy }) => healthy) ? 'ok' : 'degraded', components };
    }),

  version: procedure({ tag, summary: 'Get the version', route: 'GET /system/version', access: can.read() })
    .output(
      z
        .object({
          version: z.string(),
          commit: z.string().nullable().describe('The setting BUILD_COMMIT'),
          build_date: z.string().nullable().describe('The setting BUILD_DATE'),
          node_version: z.string(),
          ai_features: z.array(z.enum(AI_FEATURES).meta({ id: 'AiFeature' })).describe('Those that are on'),
        })
        .meta({ id: 'SystemVersion' }),
    )
    .query(({ ctx: { services } }) => ({
      version: VERSION,
      commit: services.config.BUILD_COMMIT ?? null,
      build_date: services.config.BUILD_DATE ?? null,
      node_version: process.versions.node,
      ai_features: services.config.AI_FEATURES,
    })),

  workers: procedure({
    tag,
    summary: 'List the background jobs of this replica',
    route: 'GET /system/workers',
    access: can.administer('read'),
  })
    .output(
      z.array(
        z
          .object({
            name: z.string(),
            healthy: z.boolean(),
            interval_s: z.number(),
            runs: z.int(),
            failures: z.int(),
            last_run_at: Timestamp.nullable(),
            last_error: z.string().nullable(),
          })
          .meta({ id: 'SystemWorker' }),
      ),
    )
    .query(({ ctx }) =>
      ctx.services.scheduler.statuses.map(({ name, every, runs, failures, lastRunAt, lastError }) => ({
        name,
        healthy: lastError === null,
        interval_s: every / SECOND,
        runs,
        failures,
        last_run_at: lastRunAt === null ? null : formatTimestamp(lastRunAt),
        last_error: lastError,
      })),
    ),

  errorCatalog: procedure({
    tag,
    summary: 'List every error code',
    route: 'GET /system/errors/catalog',
    access: can.read(),
  })
    .output(
      z.array(
        z
          .object({ code: z.string(), status: z.int32(), description: z.string() })
          .meta({ id: 'ErrorCatalogEntry' }),
      ),
    )
    .query(() => errorCatalogue()),

  configValidation: procedure({
    tag,
    summary: 'Review the settings',
    route: 'GET /system/config-validation',
    access: can.administer('read'),
  })
    .output(
      z
        .object({ valid: z.boolean(), errors: z.array(z.string()), warnings: z.array(z.string()) })
        .meta({ id: 'ConfigValidation' }),
    )
    .query(({ ctx }) => reviewConfig(ctx.services.config)),

  telemetry: procedure({
    tag: 'Telemetry',
    summary: 'See whether signals arrive',
    route: 'GET /telemetry',
    access: can.administer('read'),
  })
    .output(
      z
        .object({
          enabled: z.boolean().describe('Whether the MQTT link is up. HTTP ingest always is'),
          total_records: z.int().describe('Signals that this replica has stored since it started'),
          last_ingested_at: Timestamp.nullable().describe("The car's time on the newest signal in the log"),
        })
        .meta({ id: 'TelemetryStatus' }),
    )
    .query(async ({ ctx }) => {
      const { metrics, signalLog, clock } = ctx.services;
      const counted = await metrics.getSingleMetric('voltrail_signals_total')?.get();
      const samples = await signalLog.latest(
        await listVehicleIds(ctx.services.db, visibleVehicleIds(ctx.caller)),
        clock.now(),
      );
      const newest = samples.reduce((most, { ts }) => Math.max(most, ts), 0);
      return {
        enabled: (await checkParts(ctx.services)).some(({ name, healthy }) => name === 'mqtt' && healthy),
        total_records: counted?.values.find(({ labels }) => labels.outcome === 'stored')?.value ?? 0,
        last_ingested_at: newest > 0 ? formatTimestamp(newest) : null,
      };
    }),
});

import { z } from 'zod';
import { errorCatalogue } from '../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import { checkHealth } from '../../platform/health.js';
import { VERSION } from '../../platform/package.js';
import { can, type Procedures, procedureWith, visibleVehicleIds } from '../../platform/procedure/index.js';
import { listVehicleIds, readRefusals } from '../../signals/index.js';
import { reviewConfig } from './config-review.js';
import type { Needs } from './needs.js';
import {
  ConfigValidation,
  ErrorCatalogEntry,
  StreamRefusal,
  SystemHealth,
  SystemStatus,
  SystemVersion,
  SystemWorker,
  TelemetryStatus,
} from './schema.js';

const procedure = procedureWith({ tag: 'System' });

/** Causes are left out, since they can name hosts and accounts. */
async function healthOf({ offers, clock }: Needs<'offers' | 'clock'>): Promise<SystemHealth> {
  const parts = await checkHealth(offers.healthChecks, clock);
  const components = parts.map(({ name, fault }) => ({ name, healthy: fault === null }));
  return { status: components.every(({ healthy }) => healthy) ? 'ok' : 'degraded', components };
}

function isUp({ components }: SystemHealth, part: string): boolean {
  return components.some(({ name, healthy }) => name === part && healthy);
}

export const systemRouter = (needs: Needs): Procedures => ({
  status: procedure({
    summary: 'Get the state of the server',
    route: 'GET /system/status',
    access: can.read(),
  })
    .output(SystemStatus)
    .query(async ({ ctx }) => {
      const health = await healthOf(needs);
      return {
        status: health.status,
        uptime_seconds: Math.floor(process.uptime()),
        database: isUp(health, 'database') && isUp(health, 'schema') ? 'ok' : 'degraded',
        tesla_api: (await needs.tesla.status(ctx.caller.userId)).state,
      };
    }),

  health: procedure({
    summary: 'Check each part of the server',
    route: 'GET /system/health',
    access: can.read(),
  })
    .output(SystemHealth)
    .query(() => healthOf(needs)),

  version: procedure({ summary: 'Get the version', route: 'GET /system/version', access: can.read() })
    .output(SystemVersion)
    .query(() => ({
      version: VERSION,
      commit: needs.config.BUILD_COMMIT ?? null,
      build_date: needs.config.BUILD_DATE ?? null,
      node_version: process.versions.node,
      ai_features: needs.config.AI_FEATURES,
    })),

  workers: procedure({
    summary: 'List the background jobs of this replica',
    route: 'GET /system/workers',
    access: can.administer('read'),
  })
    .output(z.array(SystemWorker))
    .query(() =>
      needs.scheduler.statuses.map(({ name, every, runs, failures, lastRunAt, lastError }) => ({
        name,
        healthy: lastError === null,
        interval_s: every / SECOND,
        runs,
        failures,
        last_run_at: lastRunAt === null ? null : formatTimestamp(lastRunAt),
        last_error: lastError,
      })),
    ),

  streamRefusals: procedure({
    summary: "List the callers that the cars' port turned away",
    description:
      'Newest first, for all replicas, and a few seconds behind. Like refusals are counted together, and the newest 20 kinds of each reason are kept.',
    route: 'GET /system/stream-refusals',
    access: can.administer('read'),
  })
    .output(z.array(StreamRefusal))
    .query(() => readRefusals(needs.db)),

  errorCatalog: procedure({
    summary: 'List every error code',
    route: 'GET /system/errors/catalog',
    access: can.read(),
  })
    .output(z.array(ErrorCatalogEntry))
    .query(() => errorCatalogue()),

  configValidation: procedure({
    summary: 'Review the settings',
    route: 'GET /system/config-validation',
    access: can.administer('read'),
  })
    .output(ConfigValidation)
    .query(() => reviewConfig(needs.config)),

  telemetry: procedure({
    tag: 'Telemetry',
    summary: 'See whether signals arrive',
    route: 'GET /telemetry',
    access: can.administer('read'),
  })
    .output(TelemetryStatus)
    .query(async ({ ctx }) => {
      const { db, metrics, signalLog, clock } = needs;
      const counted = await metrics.getSingleMetric('voltrail_signals_total')?.get();
      const vehicleIds = await listVehicleIds(db, visibleVehicleIds(ctx.caller));
      const samples = await signalLog.latest(vehicleIds, clock.now());
      const newest = samples.reduce((most, { ts }) => Math.max(most, ts), 0);
      return {
        enabled: isUp(await healthOf(needs), 'mqtt'),
        total_records: counted?.values.find(({ labels }) => labels.outcome === 'stored')?.value ?? 0,
        last_ingested_at: newest > 0 ? formatTimestamp(newest) : null,
      };
    }),
});

import { z } from 'zod';
import { errorCatalogue } from '../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import { VERSION } from '../../platform/package.js';
import { can, type Procedures, procedure } from '../../platform/procedure/index.js';
import { reviewConfig } from './config-review.js';
import type { Needs } from './needs.js';
import {
  ConfigValidation,
  ErrorCatalogEntry,
  SystemHealth,
  SystemStatus,
  SystemVersion,
  SystemWorker,
  TelemetryStatus,
} from './schema.js';
import { healthOf, statusOf, telemetryOf } from './status.js';

const tag = 'System';

export const systemRouter = (
  needs: Needs<'config' | 'clock' | 'metrics' | 'db' | 'scheduler' | 'signalLog' | 'offers' | 'tesla'>,
): Procedures => ({
  status: procedure({
    tag,
    summary: 'Get the state of the server',
    route: 'GET /system/status',
    access: can.read(),
  })
    .output(SystemStatus)
    .query(({ ctx }) => statusOf(needs, ctx.caller.userId)),

  health: procedure({
    tag,
    summary: 'Check each part of the server',
    route: 'GET /system/health',
    access: can.read(),
  })
    .output(SystemHealth)
    .query(() => healthOf(needs)),

  version: procedure({ tag, summary: 'Get the version', route: 'GET /system/version', access: can.read() })
    .output(SystemVersion)
    .query(() => ({
      version: VERSION,
      commit: needs.config.BUILD_COMMIT ?? null,
      build_date: needs.config.BUILD_DATE ?? null,
      node_version: process.versions.node,
      ai_features: needs.config.AI_FEATURES,
    })),

  workers: procedure({
    tag,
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

  errorCatalog: procedure({
    tag,
    summary: 'List every error code',
    route: 'GET /system/errors/catalog',
    access: can.read(),
  })
    .output(z.array(ErrorCatalogEntry))
    .query(() => errorCatalogue()),

  configValidation: procedure({
    tag,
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
    .query(({ ctx }) => telemetryOf(needs, ctx.caller)),
});

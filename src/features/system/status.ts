import { formatTimestamp } from '../../domain/time.js';
import { checkHealth } from '../../platform/health.js';
import { type Caller, visibleVehicleIds } from '../../platform/procedure/index.js';
import { listVehicleIds } from '../../signals/index.js';
import type { Needs } from './needs.js';
import type { SystemHealth, SystemStatus, TelemetryStatus } from './schema.js';

/** Causes are left out, since they can name hosts and accounts. */
export async function healthOf({ offers, clock }: Needs<'offers' | 'clock'>): Promise<SystemHealth> {
  const parts = await checkHealth(offers.healthChecks, clock);
  const components = parts.map(({ name, fault }) => ({ name, healthy: fault === null }));
  return { status: components.every(({ healthy }) => healthy) ? 'ok' : 'degraded', components };
}

function isUp({ components }: SystemHealth, part: string): boolean {
  return components.some(({ name, healthy }) => name === part && healthy);
}

export async function statusOf(
  needs: Needs<'offers' | 'clock' | 'tesla'>,
  userId: number,
): Promise<SystemStatus> {
  const health = await healthOf(needs);
  return {
    status: health.status,
    uptime_seconds: Math.floor(process.uptime()),
    database: isUp(health, 'database') && isUp(health, 'schema') ? 'ok' : 'degraded',
    tesla_api: (await needs.tesla.status(userId)).state,
  };
}

export async function telemetryOf(
  needs: Needs<'offers' | 'clock' | 'db' | 'metrics' | 'signalLog'>,
  caller: Caller,
): Promise<TelemetryStatus> {
  const { db, metrics, signalLog, clock } = needs;
  const counted = await metrics.getSingleMetric('voltrail_signals_total')?.get();
  const samples = await signalLog.latest(await listVehicleIds(db, visibleVehicleIds(caller)), clock.now());
  const newest = samples.reduce((most, { ts }) => Math.max(most, ts), 0);
  return {
    enabled: isUp(await healthOf(needs), 'mqtt'),
    total_records: counted?.values.find(({ labels }) => labels.outcome === 'stored')?.value ?? 0,
    last_ingested_at: newest > 0 ? formatTimestamp(newest) : null,
  };
}

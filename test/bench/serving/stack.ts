import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { atExit } from '../../support/process.js';
import { startMosquitto, startPostgres, startRedis } from '../../support/servers.js';
import { query } from '../ingest/contenders.js';

export interface Stack {
  mqttUrl: string;
  /** The settings of a new install, with a database and topics of its own. */
  install(): Promise<{ base: string; env: Record<string, string> }>;
}

/** The settings of a new install that needs no servers. */
export function embeddedInstall(): Record<string, string> {
  const DATA_DIR = mkdtempSync(join(tmpdir(), 'voltrail-bench-'));
  atExit(() => rmSync(DATA_DIR, { recursive: true, force: true }));
  return { DATA_DIR, PORT: '0', MQTT_PORT: '0' };
}

/** PostgreSQL, Mosquitto and Redis, for as long as `use` takes. */
export async function withStack<Result>(use: (stack: Stack) => Promise<Result>): Promise<Result> {
  const [postgres, mosquitto, redis] = await Promise.all([startPostgres(), startMosquitto(), startRedis()]);
  const install = async () => {
    const base = `bench_${randomBytes(4).toString('hex')}`;
    await query(postgres.url, `create database ${base}`);
    const env = {
      ...embeddedInstall(),
      DATABASE_URL: Object.assign(new URL(postgres.url), { pathname: base }).href,
      MQTT_URL: mosquitto.url,
      REDIS_URL: redis.url,
      FLEET_TELEMETRY_TOPIC_BASE: base,
    };
    return { base, env };
  };
  try {
    return await use({ mqttUrl: mosquitto.url, install });
  } finally {
    await Promise.all([postgres.stop(), mosquitto.stop(), redis.stop()]);
  }
}

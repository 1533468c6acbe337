import type { Tracer } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Bus } from './bus/index.js';
import type { Clock } from './clock.js';
import type { Config } from './config/index.js';
import type { Database } from './database/index.js';
import type { Leases } from './leases.sql.js';
import type { Queue } from './queue.sql.js';
import type { Scheduler } from './scheduler.js';
import type { Secrets } from './secrets/index.js';
import type { StoredConfig } from './stored-config.js';

/** What every part of the app may use. */
export interface Platform {
  config: Config;
  log: Logger;
  clock: Clock;
  metrics: Registry;
  tracer: Tracer;
  db: Database;
  bus: Bus;
  leases: Leases;
  scheduler: Scheduler;
  queue: Queue;
  secrets: Secrets;
  storedConfig: StoredConfig;
  /** The same for every replica on one database. It keeps installs apart on a shared Redis or broker. */
  installId: string;
}

/** A named dependency that `/readyz` reports on. `check` throws, with the cause, when the part is down. */
export interface HealthCheck {
  name: string;
  /** For a part that set-up can turn on while the server runs. */
  applies?(): boolean;
  check(): Promise<void>;
}

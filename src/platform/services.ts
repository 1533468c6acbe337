import type { Tracer } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Bus } from './bus/index.js';
import type { Clock } from './clock.js';
import type { Config } from './config/index.js';
import type { Database } from './database/index.js';
import type { Jobs } from './jobs.js';
import type { Leases } from './leases.js';
import type { Gate } from './procedure/gate.js';
import type { Secrets } from './secrets/index.js';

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
  jobs: Jobs;
  secrets: Secrets;
  /** The same for every replica on one database. It keeps installs apart on a shared Redis or broker. */
  installId: string;
}

/**
 * What a procedure finds in `ctx.services`. A higher layer adds its own members by declaration merging,
 * and `cli/app.ts` builds them all, so imports never point up.
 */
export interface Services extends Platform {
  gate: Gate;
}

/** A named dependency that `/readyz` reports on. `check` throws, with the cause, when the part is down. */
export interface HealthCheck {
  name: string;
  check(): Promise<void>;
}

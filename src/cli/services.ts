import { ProxyTracerProvider } from '@opentelemetry/api';
import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import { backUpBeforeMigrating, readInstallId } from '../platform/backup/index.js';
import { Bus, openBus } from '../platform/bus/index.js';
import { type Clock, systemClock } from '../platform/clock.js';
import { type Config, parseConfig } from '../platform/config/index.js';
import { type Database, migrate, noDatabase } from '../platform/database/index.js';
import { expireLeases, Leases } from '../platform/leases.sql.js';
import { createLogger } from '../platform/logger.js';
import type { Platform } from '../platform/platform.js';
import { Queue } from '../platform/queue.sql.js';
import { Scheduler } from '../platform/scheduler.js';
import { resealAll, Secrets } from '../platform/secrets/index.js';
import { StoredConfig } from '../platform/stored-config.js';
import { openTracing } from '../platform/tracing.js';
import { type Application, buildModules } from './modules.js';
import type { Teardown } from './teardown.js';

export interface Basics {
  config: Config;
  log: Logger;
  clock: Clock;
  /** In place of the exporter that the OTEL_* settings describe. */
  spanExporter?: SpanExporter | undefined;
}

function assemble(given: Basics & Pick<Platform, 'db' | 'bus' | 'installId' | 'tracer'>): Application {
  const leases = new Leases(given.db);
  const scheduler = new Scheduler({ ...given, leases });
  const queue = new Queue({ ...given, leases, scheduler });
  const secrets = new Secrets(given.config.ENCRYPTION_KEY, given.config.ENCRYPTION_KEY_PREVIOUS);
  const storedConfig = new StoredConfig(given);
  return buildModules({ ...given, leases, scheduler, queue, secrets, storedConfig, metrics: new Registry() });
}

/**
 * The modules without migrating or reaching anything: for generating the schemas, and for mending an install
 * that cannot start.
 */
export async function assembleOffline(config: Config = parseConfig({}), db?: Database): Promise<Application> {
  const log = createLogger(config, process.stderr);
  const tracer = new ProxyTracerProvider().getTracer('');
  const basics = { config, log, clock: systemClock, tracer, installId: '' };
  return assemble({ ...basics, db: db ?? (await noDatabase(log)), bus: new Bus(log) });
}

/** Migrates, and builds what the server and the subcommands share. Nothing listens or runs yet. */
export async function openApplication(
  { spanExporter, ...basics }: Basics,
  db: Database,
  teardown: Teardown,
  serving: boolean,
): Promise<Application> {
  const { config, log, clock } = basics;
  const backup = await backUpBeforeMigrating(db, config, clock.now());
  if (backup) log.info({ file: backup }, 'Backed up the database before migrating it');
  for (const file of await migrate(db)) log.debug({ file }, 'Applied a migration');
  // Nobody else can have the embedded database, so any lease in it is a dead process's.
  if (db.embedded) await expireLeases(db);
  const installId = await readInstallId(db);
  const bus = await openBus(config.REDIS_URL, installId, log);
  teardown.add(() => bus.close());
  const { tracer, close } = await openTracing(config, log, spanExporter);
  teardown.add(close);

  const { services, modules } = assemble({ ...basics, db, bus, installId, tracer });
  for (const module of modules) teardown.add(async () => module.stop?.());
  teardown.add(async () => void (await Promise.all([services.scheduler.stop(), services.queue.stop()])));
  const count = await resealAll(db, services.secrets, services.offers.sealedColumns);
  if (count > 0) log.info({ count }, 'Encrypted stored secrets under ENCRYPTION_KEY');
  await services.storedConfig.load();
  for (const module of modules) await module.prepare?.(serving);
  return { services, modules };
}

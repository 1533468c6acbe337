import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import { AccessGate, Directory } from '../features/access/index.js';
import { ApiKeys } from '../features/api-keys/index.js';
import { AuditLog } from '../features/audit/index.js';
import { Feed } from '../features/events/index.js';
import { RateLimiter } from '../features/rate-limits/index.js';
import { adoptRules, rulesFrom, timelineStep } from '../features/timeline/index.js';
import { StepUpCheck } from '../features/totp/index.js';
import { openBus } from '../platform/bus/index.js';
import type { Clock } from '../platform/clock.js';
import type { Config } from '../platform/config/index.js';
import { type Database, migrate } from '../platform/database/index.js';
import { Jobs } from '../platform/jobs.js';
import { Leases } from '../platform/leases.js';
import { openSecrets } from '../platform/secrets/index.js';
import type { Platform, Services } from '../platform/services.js';
import { createSignalServices } from '../signals/index.js';
import { SEALED_COLUMNS } from './sealed-columns.js';
import type { Teardown } from './teardown.js';

export interface Basics {
  config: Config;
  log: Logger;
  clock: Clock;
}

async function createPlatform(
  { config, log, clock }: Basics,
  db: Database,
  teardown: Teardown,
): Promise<Platform> {
  for (const file of await migrate(db)) log.debug({ file }, 'Applied a migration');
  // Nobody else can have the embedded database, so any lease in it is a dead process's.
  if (db.embedded) await db.query('delete from leases');
  const [{ id: installId }] = (await db.query('select id from install')) as [{ id: string }];
  const secrets = await openSecrets({ config, db, log }, SEALED_COLUMNS);
  const bus = await openBus(config.REDIS_URL, installId, log);
  teardown.add(() => bus.close());
  const leases = new Leases(db);
  const jobs = new Jobs(clock, leases, log);
  teardown.add(() => jobs.stop());
  return { config, log, clock, db, bus, leases, jobs, secrets, installId, metrics: new Registry() };
}

/** Migrates, and wires what the server and the subcommands share. Nothing listens or runs yet. */
export async function createServices(basics: Basics, db: Database, teardown: Teardown): Promise<Services> {
  const platform = await createPlatform(basics, db, teardown);
  const base = { ...platform, ...createSignalServices(platform), directory: new Directory(platform) };
  const gate = new AccessGate(base, {
    keys: new ApiKeys(base),
    stepUp: new StepUpCheck(base),
    limiter: new RateLimiter(base),
    audit: new AuditLog(base),
  });
  const services: Services = { ...base, gate, feed: new Feed(base) };

  const rules = rulesFrom(basics.config);
  await adoptRules(db, rules);
  services.worker.addStep(timelineStep(services, rules));
  return services;
}

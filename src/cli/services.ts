import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import { AccessGate, Directory } from '../features/access/index.js';
import { Ai } from '../features/ai/index.js';
import { Alerts, alertStep } from '../features/alerts/index.js';
import { ApiKeys } from '../features/api-keys/index.js';
import { AuditLog } from '../features/audit/index.js';
import { CommandQueue } from '../features/automations/index.js';
import { Commands } from '../features/commands/index.js';
import { registerCosts } from '../features/costs/index.js';
import { Outbox } from '../features/deliveries/index.js';
import { mergeDriveLinks } from '../features/drive-links/index.js';
import { Feed } from '../features/events/index.js';
import { Geofences } from '../features/geofences/index.js';
import { passOnImportedCost } from '../features/imports/index.js';
import { VendorLink } from '../features/link/index.js';
import { mergeLogbook } from '../features/logbook/index.js';
import { placeEnricher, renamePlaces } from '../features/places/index.js';
import { Poller } from '../features/polling/index.js';
import { RateLimiter } from '../features/rate-limits/index.js';
import { Settings } from '../features/settings/index.js';
import { softwareStep } from '../features/software-updates/index.js';
import { Streaming } from '../features/streaming/index.js';
import { adoptRules, rulesFrom, TimelineHooks, timelineStep } from '../features/timeline/index.js';
import { Tools } from '../features/tools/index.js';
import { StepUpCheck } from '../features/totp/index.js';
import { Usage } from '../features/usage/index.js';
import { backUpBeforeMigrating } from '../platform/backup/index.js';
import { openBus } from '../platform/bus/index.js';
import type { Clock } from '../platform/clock.js';
import type { Config } from '../platform/config/index.js';
import { type Database, migrate } from '../platform/database/index.js';
import { Jobs } from '../platform/jobs.js';
import { expireLeases, Leases } from '../platform/leases.js';
import { openSecrets } from '../platform/secrets/index.js';
import type { Platform, Services } from '../platform/services.js';
import { openTracing } from '../platform/tracing.js';
import { createSignalServices } from '../signals/index.js';
import { SEALED_COLUMNS } from './sealed-columns.js';
import type { Teardown } from './teardown.js';

export interface Basics {
  config: Config;
  log: Logger;
  clock: Clock;
  /** In place of the exporter that the OTEL_* settings describe. */
  spanExporter?: SpanExporter | undefined;
}

async function createPlatform(
  { config, log, clock, spanExporter }: Basics,
  db: Database,
  teardown: Teardown,
): Promise<Platform> {
  const backup = await backUpBeforeMigrating(db, config, clock.now());
  if (backup) log.info({ file: backup }, 'Backed up the database before migrating it');
  for (const file of await migrate(db)) log.debug({ file }, 'Applied a migration');
  // Nobody else can have the embedded database, so any lease in it is a dead process's.
  if (db.embedded) await expireLeases(db);
  const [{ id: installId }] = (await db.query('select id from install')) as [{ id: string }];
  const secrets = await openSecrets({ config, db, log }, SEALED_COLUMNS);
  const bus = await openBus(config.REDIS_URL, installId, log);
  teardown.add(() => bus.close());
  const { tracer, close } = await openTracing(config, log, spanExporter);
  teardown.add(close);
  const leases = new Leases(db);
  const jobs = new Jobs(clock, leases, log);
  teardown.add(() => jobs.stop());
  return { config, log, clock, db, bus, leases, jobs, secrets, installId, tracer, metrics: new Registry() };
}

/** Migrates, and wires what the server and the subcommands share. Nothing listens or runs yet. */
export async function createServices(basics: Basics, db: Database, teardown: Teardown): Promise<Services> {
  const platform = await createPlatform(basics, db, teardown);
  const settings = new Settings(platform);
  const base = {
    ...platform,
    ...createSignalServices(platform),
    directory: new Directory(platform),
    geofences: new Geofences(platform),
    timelineHooks: new TimelineHooks(),
    settings,
    vendor: new VendorLink(platform, async () => (await settings.install()).suspended),
  };
  base.timelineHooks.enrichers.push(placeEnricher(base));
  base.geofences.backfills.push((vehicleIds) => renamePlaces(base, vehicleIds));
  const usage = new Usage(base);
  base.vendor.onCall((call) => usage.record(call));
  teardown.add(async () => {
    // A job that is under way may still call the vendor.
    await platform.jobs.stop();
    await usage
      .flush()
      .catch((error) => platform.log.error({ err: error }, 'The last API usage was not saved'));
  });
  const gate = new AccessGate(base, {
    keys: new ApiKeys(base),
    stepUp: new StepUpCheck(base),
    limiter: new RateLimiter(base),
    audit: new AuditLog(base),
  });
  const poller = new Poller({ ...base, usage });
  const commands = new Commands(base);
  const actions = new CommandQueue({ ...base, commands });
  teardown.add(async () => {
    await platform.jobs.stop();
    await actions.drain();
  });
  const services: Services = {
    ...base,
    poller,
    streaming: new Streaming(base),
    gate,
    usage,
    commands,
    actions,
    outbox: new Outbox(base),
    alerts: new Alerts({ ...base, usage }),
    feed: new Feed(base),
    ai: new Ai(base),
    tools: new Tools(),
    healthChecks: [],
    sealedColumns: SEALED_COLUMNS,
  };

  services.timelineHooks.mergeListeners.push(mergeLogbook, mergeDriveLinks, passOnImportedCost);
  teardown.add(() => services.outbox.stop());
  registerCosts(services);
  const rules = rulesFrom(basics.config);
  await adoptRules(db, rules);
  services.worker.addStep(timelineStep(services, rules));
  services.worker.addStep(softwareStep(services));
  services.worker.addStep(alertStep(services));
  return services;
}

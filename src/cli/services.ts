import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import { Directory } from '../features/accounts/access/directory.js';
import { AccessGate } from '../features/accounts/access/gate.js';
import { ApiKeys } from '../features/accounts/api-keys/check.js';
import { AuditLog } from '../features/accounts/audit/audit-log.js';
import { RateLimiter } from '../features/accounts/rate-limits/limiter.js';
import { Settings } from '../features/accounts/settings/settings.js';
import { StepUpCheck } from '../features/accounts/totp/sudo.js';
import { Commands } from '../features/connection/commands/commands.js';
import { VendorLink } from '../features/connection/link/vendor-link.js';
import { Poller } from '../features/connection/polling/poller.js';
import { Streaming } from '../features/connection/streaming/streaming.js';
import { Usage } from '../features/connection/usage/usage.js';
import { registerCosts } from '../features/costs/charging/upkeep.js';
import { Ai } from '../features/helix/ai/ai.js';
import { Tools } from '../features/helix/tools/tools.js';
import { mergeDriveLinks } from '../features/history/drive-links/merge.js';
import { mergeLogbook } from '../features/history/logbook/merge.js';
import { TimelineHooks } from '../features/history/timeline/hooks.js';
import { adoptRules, rulesFrom } from '../features/history/timeline/rules.js';
import { timelineStep } from '../features/history/timeline/step.js';
import { Feed } from '../features/integrations/events/feed.js';
import { Outbox } from '../features/notify/deliveries/outbox.js';
import { Geofences } from '../features/places/geofences/geofences.js';
import { placeEnricher } from '../features/places/names/naming.js';
import { renamePlaces } from '../features/places/names/rename.js';
import { Alerts } from '../features/rules/alerts/alerts.js';
import { alertStep } from '../features/rules/alerts/step.js';
import { CommandQueue } from '../features/rules/command-queue/queue.js';
import { passOnImportedCost } from '../features/transfer/imports/costs.js';
import { softwareStep } from '../features/vehicles/software-updates/step.js';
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

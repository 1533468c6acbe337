import { type Environment, parseConfig } from '../platform/config/index.js';
import { ensureSealingKey } from '../platform/secrets/index.js';
import * as demo from '../simulator/demo/index.js';
import { startTeslaSimulator } from '../simulator/index.js';
import { runUntilStopped } from './commands/until-stopped.js';
import type { Basics } from './services.js';
import type { App } from './serving.js';
import { openStorage } from './storage.js';
import { Teardown } from './teardown.js';

export interface DemoOptions extends Omit<Basics, 'config'> {
  environment: Environment;
  historyDays?: number;
}

/** The whole app, linked to a simulated Tesla whose cars stream to it. */
export function startDemo({ environment, historyDays = 90, log, clock }: DemoOptions): Promise<App> {
  const settings = demo.demoSettings(environment);
  const local = parseConfig(settings);
  const folder = local.DATA_DIR;
  const teardown = new Teardown();
  return teardown.guard(async () => {
    await demo.claimFolder(folder, clock.now(), historyDays);
    const fleet = await demo.loadFleet(folder);
    const save = (): Promise<void> => demo.saveFleet(folder, fleet);
    const past = { from: Math.min(...fleet.cars.map((car) => car.now)), to: clock.now() };
    const planned = fleet.seeded ? null : new demo.PlannedPast(fleet.cars, past.to);
    const [storage, history, { startServing }] = await Promise.all([
      openStorage(local, log, teardown),
      demo.liveUntil(planned?.among(fleet.cars) ?? fleet.cars, past.to),
      import('./serving.js'),
    ]);

    const sim = await startTeslaSimulator({ clock, cars: fleet.cars });
    teardown.add(() => sim.close());
    // As a setting, so that nobody is told to save the key to simulated cars.
    const ENCRYPTION_KEY = await ensureSealingKey(local);
    const config = parseConfig({ ...settings, ...demo.teslaSettings(sim), ENCRYPTION_KEY });
    // The last start's link names tokens and ports that went with its simulator.
    const app = await startServing({ config, log, clock }, storage, teardown, ({ tesla }) =>
      tesla.links.removeAll(),
    );
    await demo.storeHistory(app.services, history);
    await save();

    await sim.dialIn({ port: () => app.services.carStream.port ?? 0 });
    await demo.setUpTesla(
      sim,
      app.url,
      fleet.cars.map(({ vin }) => vin),
    );
    demo.sendOneOut(fleet.cars);
    teardown.add(await demo.streamLive(sim, app.services, save));
    if (planned) {
      await demo.seedDemo(app.url, past);
      await demo.seedPlan(app.services, app.url, planned.stays);
      fleet.seeded = true;
      await save();
    }
    teardown.add(demo.keepPricesComing(app.services, app.url));
    return app;
  });
}

export function runDemo(environment: Environment): Promise<void> {
  return runUntilStopped(parseConfig(demo.demoSettings(environment)), async ({ config, log, clock }) => {
    log.info('Preparing the simulated cars and their history');
    const app = await startDemo({ environment, log, clock });
    log.info({ url: app.url, mqtt: app.mqttUrl, data: config.DATA_DIR }, 'The Voltrail demo is ready');
    return app;
  });
}

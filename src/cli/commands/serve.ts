import { collectDefaultMetrics } from 'prom-client';
import { type Environment, parseConfig, withoutCredentials } from '../../platform/config/index.js';
import { startApp } from '../app.js';
import { runUntilStopped } from './until-stopped.js';

export function serve(environment: Environment): Promise<void> {
  return runUntilStopped(parseConfig(environment), async ({ config, log, clock }) => {
    const app = await startApp({ config, log, clock });
    collectDefaultMetrics({ register: app.services.metrics });
    const data = config.DATABASE_URL ? withoutCredentials(config.DATABASE_URL) : config.DATA_DIR;
    log.info({ url: app.url, mqtt: app.mqttUrl, data }, 'Voltrail is ready');
    return app;
  });
}

import { collectDefaultMetrics } from 'prom-client';
import { systemClock } from '../../platform/clock.js';
import { type Environment, parseConfig, withoutCredentials } from '../../platform/config/index.js';
import { createLogger } from '../../platform/logger.js';
import { startApp } from '../app.js';
import { runUntilStopped } from './until-stopped.js';

export function serve(environment: Environment): Promise<void> {
  const config = parseConfig(environment);
  const log = createLogger(config, process.stdout);
  return runUntilStopped(log, async () => {
    const app = await startApp({ config, log, clock: systemClock });
    collectDefaultMetrics({ register: app.services.metrics });
    const data = config.DATABASE_URL ? withoutCredentials(config.DATABASE_URL) : config.DATA_DIR;
    log.info({ url: app.url, mqtt: app.mqttUrl, data }, 'Voltrail is ready');
    return app;
  });
}

import { systemClock } from '../../platform/clock.js';
import { type Environment, parseConfig } from '../../platform/config/index.js';
import { createLogger } from '../../platform/logger.js';
import { demoSettings } from '../../simulator/demo/index.js';
import { startDemo } from '../demo.js';
import { runUntilStopped } from './until-stopped.js';

export function demo(environment: Environment): Promise<void> {
  const config = parseConfig(demoSettings(environment));
  const log = createLogger(config, process.stdout);
  return runUntilStopped(log, async () => {
    log.info('Preparing the simulated cars and their history');
    const app = await startDemo({ environment, log, clock: systemClock });
    log.info({ url: app.url, mqtt: app.mqttUrl, data: config.DATA_DIR }, 'The Voltrail demo is ready');
    return app;
  });
}

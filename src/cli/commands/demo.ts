import { type Environment, parseConfig } from '../../platform/config/index.js';
import { demoSettings } from '../../simulator/demo/index.js';
import { startDemo } from '../demo.js';
import { runUntilStopped } from './until-stopped.js';

export function demo(environment: Environment): Promise<void> {
  return runUntilStopped(parseConfig(demoSettings(environment)), async ({ config, log, clock }) => {
    log.info('Preparing the simulated cars and their history');
    const app = await startDemo({ environment, log, clock });
    log.info({ url: app.url, mqtt: app.mqttUrl, data: config.DATA_DIR }, 'The Voltrail demo is ready');
    return app;
  });
}

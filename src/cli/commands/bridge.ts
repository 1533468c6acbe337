import { systemClock } from '../../platform/clock.js';
import { type Environment, parseConfig } from '../../platform/config/index.js';
import { createLogger } from '../../platform/logger.js';
import { startBridge } from '../../signals/bridge/index.js';
import { runUntilStopped } from './until-stopped.js';

export function bridge(environment: Environment): Promise<void> {
  const config = parseConfig(environment);
  const log = createLogger(config, process.stdout);
  return runUntilStopped(log, () => startBridge({ config, log, clock: systemClock }));
}

import { type Environment, parseConfig } from '../../platform/config/index.js';
import { startBridge } from '../../signals/bridge/index.js';
import { runUntilStopped } from './until-stopped.js';

export function bridge(environment: Environment): Promise<void> {
  return runUntilStopped(parseConfig(environment), startBridge);
}

import type { Platform } from '../platform/services.js';
import type { Intake, StreamWatch } from './intake.js';
import { LiveState } from './live/live-state.js';
import type { SignalLog } from './log/log.js';
import { PackedLog } from './log/packed-log.js';
import { LogIntake } from './log-intake.js';
import { VehicleRegistry } from './registry.js';
import { VehicleWorker } from './worker/vehicle-worker.js';

export { appendApart, isOwnFault, refusalOf } from './append-apart.js';
export { pruneDeadLetters } from './dead-letters.js';
export type * from './intake.js';
export type { LiveState, LiveValues } from './live/live-state.js';
export { mirrorLiveState } from './live/mirror.js';
export * from './log/frames.js';
export type * from './log/log.js';
export { scan } from './log/scan.js';
export type { LiveValue } from './topics.js';
export { markDirty } from './worker/claims.js';
export type { Pass, StepResult, VehicleStep } from './worker/step.js';

export interface SignalServices {
  signalLog: SignalLog;
  registry: VehicleRegistry;
  live: LiveState;
  intake: Intake & StreamWatch;
  worker: VehicleWorker;
}

declare module '../platform/services.js' {
  interface Services extends SignalServices {}
}

export function createSignalServices(platform: Platform): SignalServices {
  const log = new PackedLog(platform.db, platform.clock);
  const registry = new VehicleRegistry(platform.db, platform.bus, log);
  const live = new LiveState(platform, log);
  const intake = new LogIntake(platform, { log, registry, live });
  return { signalLog: log, registry, live, intake, worker: new VehicleWorker(platform, intake) };
}

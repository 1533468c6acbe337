import { MINUTE } from '../domain/time.js';
import type { Platform } from '../platform/platform.js';
import { pruneDeadLetters } from './dead-letters.sql.js';
import * as entities from './entities.js';
import { LogIntake } from './intake.js';
import { LiveState } from './live/live-state.js';
import { liveMirror } from './live/mirror.js';
import { SignalLog } from './log/signal-log.js';
import { Mqtt } from './mqtt/index.js';
import { VehicleRegistry } from './registry.js';
import { CarStream } from './stream/index.js';
import { releaseClaims } from './worker/claims.sql.js';
import { VehicleWorker } from './worker/vehicle-worker.js';

export { appendIsolating, isOwnFault, refusalOf } from './append-isolating.js';
export { type DeadLetter, deleteDeadLetters } from './dead-letters.sql.js';
export { displayName } from './display-name.js';
export * from './entities.js';
export type { StreamedBatch } from './intake.js';
export type { LiveState, LiveValue, LiveValues } from './live/live-state.js';
export { believedIn } from './log/believed.js';
export * from './log/frames.js';
export type * from './log/log.js';
export { inTimeOrder, type Page, scan, scanMany } from './log/scan.js';
export type { SignalLog } from './log/signal-log.js';
export type { CarStream } from './stream/index.js';
export { readFrameLetter } from './stream/letters.js';
export { REFUSAL_REASONS } from './stream/reasons.js';
export { readRefusals } from './stream/refusals.js';
export * from './topics.js';
export * from './vehicle-rows.js';
export { markDirty, retainFrom } from './worker/claims.sql.js';
export * from './worker/step.js';

export type Signals = ReturnType<typeof signals>['services'];

/** The ways in, the log and the vehicles that it holds, offered as any module's parts are. */
export function signals(platform: Platform) {
  const { db, bus, clock } = platform;
  const signalLog = new SignalLog(db, clock);
  const registry = new VehicleRegistry(db, bus, signalLog);
  const live = new LiveState(platform, signalLog);
  const intake = new LogIntake(platform, { log: signalLog, registry, live });
  const worker = new VehicleWorker(platform, intake);
  const mqtt = new Mqtt(platform, intake);
  const carStream = new CarStream(platform, intake, registry);
  return {
    services: { signalLog, registry, live, intake, worker, mqtt, carStream },
    entities,
    recurring: [
      worker.job,
      {
        name: 'packing',
        every: 10 * MINUTE,
        exclusive: true,
        run: (stop: AbortSignal) => signalLog.compact(stop),
      },
      { name: 'dead-letter-cap', every: MINUTE, exclusive: true, run: () => pruneDeadLetters(db) },
      bus.redis !== null && liveMirror(platform, live, bus.redis),
      ...carStream.jobs,
    ],
    healthChecks: [{ name: 'mqtt', check: () => mqtt.check() }, ...carStream.healthChecks],
    settleRestored: releaseClaims,
    stop: () => carStream.stop(),
  };
}

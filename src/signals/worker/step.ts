import type { Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import type { Claim } from './claims.sql.js';

export interface Pass extends Claim {
  /** The same for all of a batch. */
  now: Micros;
  signal: AbortSignal | undefined;
}

export function idsOf(cars: readonly { vehicleId: number }[]): number[] {
  return cars.map(({ vehicleId }) => vehicleId);
}

export interface StepResult {
  vehicleId: number;
  /** When the step wants to run again even if the car stays silent. */
  wakeAt: Micros | null;
}

/**
 * Takes a pass that turns out to be long out of its batch, to go again alone and hold up no other.
 * False when it is alone already.
 */
export type SetAside = (pass: Pass) => boolean;

/** A module's part in a batch of passes. A statement costs more to send than to run, so the cars share each. */
export interface VehicleStep<Result extends StepResult = StepResult> {
  /** Loads for all the cars and computes for each, outside any transaction. A car may go without a result. */
  compute(passes: readonly Pass[], setAside: SetAside): Promise<Result[]>;
  /** Writes in the batch's one transaction. It gets the results of the cars whose claims still hold. */
  store(tx: Sql, results: Result[]): Promise<void>;
}

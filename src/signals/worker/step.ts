import type { Micros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import type { Claim } from './claims.js';

export interface Pass extends Claim {
  now: Micros;
  signal: AbortSignal | undefined;
}

export interface StepResult {
  /** When the step wants to run again even if the car stays silent. */
  wakeAt: Micros | null;
  /**
   * Writes in the pass's one transaction, which other vehicles' passes may be using too. What it returns runs
   * after the commit.
   */
  commit(tx: Sql): Promise<() => void>;
}

/** Reads and computes outside any transaction, so that a long pass holds up nobody. */
export type VehicleStep = (pass: Pass) => Promise<StepResult>;

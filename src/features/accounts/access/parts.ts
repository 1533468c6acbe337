import type { AppError } from '../../../domain/errors.js';
import type { Call, Caller, KeyGrant, RequestInfo } from '../../../platform/procedure/index.js';

export interface KeyCheck {
  /** Throws a 401 for a key that is unknown, expired or revoked. */
  authenticate(token: string): Promise<KeyGrant>;
}

export interface StepUp {
  /** Throws unless the caller has no second factor or has just shown it. */
  require(caller: Caller, request: RequestInfo): Promise<void>;
}

export interface Limiter {
  admit(call: Call, address: string): Promise<void>;
}

export interface Outcome {
  call: Call;
  caller: Caller | null;
  address: string;
  error: AppError | null;
}

export interface Auditor {
  /** Never throws. */
  record(outcome: Outcome): Promise<void>;
}

/** What other features bring to the gate. */
export interface GateParts {
  keys: KeyCheck;
  stepUp: StepUp;
  limiter: Limiter;
  audit: Auditor;
}

import { type ErrorFactory, OperatorError } from '../../domain/errors.js';

/** For `catch`: hands a message that was written for the operator on to the caller. */
export function reportAs(kind: ErrorFactory): (error: unknown) => never {
  return (error) => {
    throw error instanceof OperatorError ? kind(error.message) : error;
  };
}

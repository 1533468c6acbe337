import { codeOf } from '../../domain/errors.js';

// SQLSTATE classes 08 (connection), 53 (out of resources) and 57P (shutdown), and socket errors.
const FAILURE_CODE = /^(08...|53...|57P..|ECONN(REFUSED|RESET)|ETIMEDOUT|EPIPE|ENOTFOUND|EAI_AGAIN)$/;
const FAILURE_TEXT = /Connection (terminated|ended)|Timeout acquiring a connection|is not queryable/i;

/** True when the database is away or full, as opposed to a statement being wrong. */
export function isConnectionFailure(error: unknown): boolean {
  return (
    FAILURE_CODE.test(codeOf(error) ?? '') || (error instanceof Error && FAILURE_TEXT.test(error.message))
  );
}

// Classes 40 (rolled back) and 58 (disk), a read-only standby, and the lock and statement timeouts.
const PASSING_CODE = /^(40...|58...|25006|55P03|57014)$/;

/** True when the same statement, with the same data, may succeed later. */
export function isTransient(error: unknown): boolean {
  return isConnectionFailure(error) || PASSING_CODE.test(codeOf(error) ?? '');
}

export function isDeadlock(error: unknown): boolean {
  return codeOf(error) === '40P01';
}

export function isUniqueViolation(error: unknown): boolean {
  return codeOf(error) === '23505';
}

import { codeOf } from '../../domain/errors.js';

// SQLSTATE classes 08 (connection), 53 (out of resources) and 57P (shutdown), a read-only server, a
// transaction that paused for too long, and socket errors.
const FAILURE_CODE =
  /^(08...|53...|57P..|25006|25P03|ECONN(REFUSED|RESET|ABORTED)|E(HOST|NET)(UNREACH|DOWN)|ETIMEDOUT|EPIPE|ENOTFOUND|EAI_AGAIN)$/;
const FAILURE_TEXT =
  /Connection (terminated|ended)|Timeout acquiring a connection|is not queryable|^timeout expired$/i;

/** True when the database is away, full or read-only, as opposed to a statement being wrong. */
export function isConnectionFailure(error: unknown): boolean {
  return (
    FAILURE_CODE.test(codeOf(error) ?? '') || (error instanceof Error && FAILURE_TEXT.test(error.message))
  );
}

// Classes 40 (rolled back) and 58 (disk), the lock and statement timeouts, and what an operator can mend:
// a refused login, a missing database, table or privilege, and damaged files.
const PASSING_CODE = /^(40...|58...|55P03|57014|28...|3D000|42P01|42501|XX00[12])$/;

/** True when the same statement, with the same data, may succeed later. */
export function isTransient(error: unknown): boolean {
  return isConnectionFailure(error) || PASSING_CODE.test(codeOf(error) ?? '');
}

export function isDeadlock(error: unknown): boolean {
  return codeOf(error) === '40P01';
}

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

// Classes 40 (rolled back), 55 and 57 (locks, timeouts) and 58 (disk), and what an operator can mend: a refused
// login, a missing database, a schema that the statement does not fit (0A, 3F, 42, not null) and damaged files.
const SERVER_CODE = /^((0A|25|26|28|3D|3F|40|42|55|57|58)...|23502|XX00[12])$/;

/** True when the fault is not in the data: the same statement may succeed later, or after a repair. */
export function isServerFault(error: unknown): boolean {
  return isConnectionFailure(error) || SERVER_CODE.test(codeOf(error) ?? '');
}

/** True when a value is invalid (class 22), too large or nested too deeply (54000, 54001). */
export function isDataFault(error: unknown): boolean {
  return /^(22...|5400[01])$/.test(codeOf(error) ?? '');
}

/** True when a foreign key names a row that is gone. */
export function isMissingReference(error: unknown): boolean {
  return codeOf(error) === '23503';
}

export function isDeadlock(error: unknown): boolean {
  return codeOf(error) === '40P01';
}

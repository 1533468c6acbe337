import { HOUR, MINUTE, type Micros, toMicros } from '../../domain/time.js';
import type { RowOf } from '../../platform/database/index.js';
import type { Validity } from './certificate.js';
import type { CertificateOrderEntity } from './entities.js';

export type Order = RowOf<typeof CertificateOrderEntity>;

/** Let's Encrypt allows five for a domain. One is left for whatever else of the owner's asks it. */
const FAILED_VALIDATIONS_AN_HOUR = 4;
const FIRST_WAIT: Micros = 15 * MINUTE;
const LONGEST_WAIT: Micros = 6 * HOUR;

// Both functions take the ended orders for one domain at one authority, newest first.

const endOf = ({ ended_at }: Order): Micros => (ended_at ? toMicros(ended_at) : 0);

/** No order is placed before this, whoever asks. */
export function allowedAt(orders: Order[]): Micros {
  const failed = orders.filter(({ failure, step }) => failure && step === 'validating');
  const oldest = failed[FAILED_VALIDATIONS_AN_HOUR - 1];
  const asked = orders.map(({ retry_after }) => (retry_after ? toMicros(retry_after) : 0));
  return Math.max(oldest ? endOf(oldest) + HOUR : 0, ...asked);
}

/** When the server orders by itself. */
export function dueAt(orders: Order[], certificate: Validity | null): Micros {
  const [last] = orders;
  const times = [allowedAt(orders), certificate?.renewsAt ?? 0];
  // With a wrong clock, a new certificate can look due at once.
  if (last && !last.failure && certificate) times.push(endOf(last) + Math.floor(certificate.lifetime / 3));
  if (last?.failure && last.failure.cause !== 'interrupted') {
    const success = orders.findIndex(({ failure }) => !failure);
    const failures = success < 0 ? orders.length : success;
    times.push(endOf(last) + Math.min(FIRST_WAIT * 2 ** (failures - 1), LONGEST_WAIT));
  }
  return Math.max(...times);
}

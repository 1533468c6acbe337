import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { AuditEntryEntity } from '../entities.js';

/** Records what was done with no call for the gate to record. `action` is the procedure that does the same. */
export async function recordOutsideCall(
  tx: Sql,
  now: Micros,
  action: string,
  details: { via: 'command line' | 'restore' } & Record<string, unknown>,
): Promise<void> {
  await tx.insert(AuditEntryEntity, {
    timestamp: formatTimestamp(now),
    action,
    outcome: 'succeeded',
    vehicle_ids: [],
    details,
    names: null,
    count: 1,
  });
}

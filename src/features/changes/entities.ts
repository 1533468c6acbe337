import { column, entity } from '../../platform/database/index.js';
import type { Level } from '../../platform/procedure/index.js';
import { UserEntity } from '../accounts/index.js';
import type { RecordType } from './schema.js';

/** Written by triggers, in the transaction of the change. */
export const PendingChangeEntity = entity('pending_changes', {
  id: column.bigint().primary().autoincrement(),
  type: column.text<RecordType>(),
  record_id: column.bigint(),
  vehicle_id: column.integer(),
  owner_id: column.integer(),
  gone: column.boolean(),
  started_at: column.timestamp().nullable(),
});

/** One row for each record. A vehicle or owner of 0 is none. */
export const ChangeEntity = entity('changes', {
  vehicle_id: column.integer().primary(),
  owner_id: column.integer().primary(),
  type: column.text<RecordType>().primary(),
  record_id: column.bigint().primary(),
  position: column.bigint(),
  first_position: column.bigint(),
  gone_at: column.timestamp().nullable(),
});

export const ChangeHeadEntity = entity('change_head', {
  singleton: column.boolean().primary().default(true),
  position: column.bigint(),
  /** Deletions up to this position may have been forgotten. */
  horizon: column.bigint().default(0),
});

/** What a user could see when a cursor was made. */
export const ScopeEntity = entity('change_scopes', {
  id: column.uuid().primary().defaultRaw('gen_random_uuid()'),
  user_id: column.reference(UserEntity),
  /** Signs the scope's cursors. */
  secret: column.uuid().defaultRaw('gen_random_uuid()'),
  digest: column.text(),
  /** By vehicle. Null is every vehicle. */
  levels: column.json<Record<number, Level>>().nullable(),
  /** The vehicles whose earlier records the reader has still to be sent, or told to drop. */
  unsettled: column.integers(),
  used_at: column.timestamp(),
});

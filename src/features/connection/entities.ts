import type { PollMemory } from '../../domain/polling/index.js';
import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import type { Body } from '../../tesla/commands/index.js';
import { GroupEntity, UserEntity } from '../accounts/index.js';
import type { CommandStatus, Failure } from './commands/schema.js';
import type { PairingState } from './partner/schema.js';
import type { Relay, RelayStream } from './relay/schema.js';
import type { Plan, StreamState } from './streaming/schema.js';
import type { Billing, Kind } from './usage/bill.js';

export const LinkEntity = entity('vendor_links', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  /** Null once Tesla has refused the link. */
  access_token: column.sealed().nullable(),
  refresh_token: column.sealed().nullable(),
  revision: column.uuid(),
  /** Null for a relay's token, which has no end. */
  expires_at: column.timestamp().nullable(),
  scopes: column.json<string[]>().nullable(),
  base_url: column.text().nullable(),
  /** Null for a link through this install's own application. */
  relay: column.text<Relay>().nullable(),
  relay_stream: column.json<RelayStream>().nullable(),
});

export const LoginEntity = entity('vendor_logins', {
  state_hash: column.text().primary(),
  owner_id: column.reference(UserEntity),
  expires_at: column.timestamp(),
});

export const SyncedVehicleEntity = entity('synced_vehicles', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  link_id: column.reference(LinkEntity).primary(),
  /** As Tesla last told it. Null until it is asked. */
  pairing: column.text<PairingState>().nullable(),
});

export const WaitEntity = entity('vendor_waits', {
  scope: column.text().primary(),
  ends_at: column.timestamp(),
});

export const CommandEntity = entity('commands', {
  id: column.id(),
  vehicle_id: column.reference(VehicleEntity),
  user_id: column.reference(UserEntity).nullable(),
  command: column.text(),
  /** Masked. It is also what a retry is compared by: a hash of four digits would give them away. */
  params: column.json<Body>(),
  wake: column.boolean(),
  source: column.text(),
  idempotency_key: column.text().nullable(),
  status: column.text<CommandStatus>(),
  response: column.json<Body>().nullable(),
  error: column.json<Failure>().nullable(),
  created_at: column.timestamp(),
  finished_at: column.timestamp().nullable(),
});

export const PollMemoryEntity = entity('poll_memories', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  memory: column.json<PollMemory>(),
});

export const GroupStreamEntity = entity('group_streams', {
  group_id: column.reference(GroupEntity).primary(),
  user_id: column.reference(UserEntity),
  plan: column.json<Plan>(),
});

export const VehicleStreamEntity = entity('vehicle_streams', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  group_id: column.integer().nullable(),
  plan: column.json<Plan>().nullable(),
  state: column.text<StreamState>(),
  message: column.text().nullable(),
  checked_at: column.timestamp(),
  /** Of the configuration that was last sent. */
  digest: column.text().nullable(),
  /** How often it was sent unasked since Tesla last held it. */
  resends: column.integer().default(0),
  resend_at: column.timestamp().nullable(),
});

export const StreamRemovalEntity = entity('stream_removals', {
  vin: column.text().primary(),
  user_id: column.reference(UserEntity),
});

export const ApiUsageEntity = entity('api_usage', {
  period_start: column.timestamp().primary(),
  vehicle_id: column.integer().primary(),
  kind: column.text<Kind>().primary(),
  count: column.bigint(),
});

/** One request that was sent. A repeat after a 401 or a 421 is a call of its own. */
export const ApiLogEntity = entity('api_logs', {
  id: column.bigint().primary().autoincrement(),
  called_at: column.timestamp(),
  /** Who asked for it, or else whose link it used. */
  user_id: column.reference(UserEntity).nullable(),
  vehicle_id: column.reference(VehicleEntity).nullable(),
  method: column.text(),
  path: column.text(),
  via: column.text<'api' | 'proxy'>(),
  status_code: column.integer().nullable(),
  duration_ms: column.double(),
  /** Null when Tesla does not bill it. */
  billing: column.text<Billing>().nullable(),
  request_body: column.text().nullable(),
  error: column.text().nullable(),
});

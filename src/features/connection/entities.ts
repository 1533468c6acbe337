import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { GroupEntity, UserEntity } from '../accounts/index.js';

export const LinkEntity = entity('vendor_links', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  access_token: column.sealed().nullable(),
  refresh_token: column.sealed().nullable(),
  revision: column.uuid(),
  expires_at: column.timestamp(),
  scopes: column.json<unknown>().nullable(),
  base_url: column.text().nullable(),
});

export const LoginEntity = entity('vendor_logins', {
  state_hash: column.text().primary(),
  owner_id: column.reference(UserEntity),
  expires_at: column.timestamp(),
});

export const SyncedVehicleEntity = entity('synced_vehicles', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  link_id: column.reference(LinkEntity).primary(),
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
  params: column.json<unknown>(),
  wake: column.boolean(),
  source: column.text(),
  idempotency_key: column.text().nullable(),
  status: column.text(),
  response: column.json<unknown>().nullable(),
  error: column.json<unknown>().nullable(),
  created_at: column.timestamp(),
  finished_at: column.timestamp().nullable(),
});

export const PollMemoryEntity = entity('poll_memories', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  memory: column.json<unknown>(),
});

export const GroupStreamEntity = entity('group_streams', {
  group_id: column.reference(GroupEntity).primary(),
  user_id: column.reference(UserEntity),
  plan: column.json<unknown>(),
});

export const VehicleStreamEntity = entity('vehicle_streams', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  group_id: column.integer().nullable(),
  plan: column.json<unknown>().nullable(),
  state: column.text(),
  message: column.text().nullable(),
  checked_at: column.timestamp(),
});

export const StreamRemovalEntity = entity('stream_removals', {
  vin: column.text().primary(),
  user_id: column.reference(UserEntity),
});

export const ApiUsageEntity = entity('api_usage', {
  period_start: column.timestamp().primary(),
  vehicle_id: column.integer().primary(),
  kind: column.text().primary(),
  count: column.bigint(),
});

export const ApiLogEntity = entity('api_logs', {
  id: column.bigint().primary().autoincrement(),
  called_at: column.timestamp(),
  user_id: column.reference(UserEntity).nullable(),
  vehicle_id: column.reference(VehicleEntity).nullable(),
  method: column.text(),
  path: column.text(),
  via: column.text(),
  status_code: column.integer().nullable(),
  duration_ms: column.double(),
  billing: column.text().nullable(),
  request_body: column.text().nullable(),
  error: column.text().nullable(),
});

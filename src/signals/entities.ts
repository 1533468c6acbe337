import type { RefusalCode, SignalValue } from '../domain/signals/types.js';
import type { VehicleState } from '../domain/timeline/index.js';
import { column, entity } from '../platform/database/index.js';
import type { RefusalReason } from './stream/reasons.js';

export const VehicleEntity = entity('vehicles', {
  id: column.id(),
  vin: column.text(),
  owner_id: column.integer().nullable(),
  state: column.text<VehicleState>().nullable(),
  created_at: column.timestamp().defaultRaw('now()'),
  updated_at: column.timestamp().defaultRaw('now()'),
  vendor_id: column.text().nullable(),
  synced_name: column.text().nullable(),
  synced_state: column.text<'online' | 'asleep' | 'offline'>().nullable(),
  synced_at: column.timestamp().nullable(),
  healthy: column.boolean().nullable(),
  labels: column.json<Record<string, string>>().defaultRaw("'{}'"),
  packed_until: column.bigint().default(0),
});

export const DeletedVehicleEntity = entity('deleted_vehicles', {
  vin: column.text().primary(),
  deleted_at: column.timestamp().defaultRaw('now()'),
});

export const SignalEntity = entity('signals', {
  vehicle_id: column.integer().primary(),
  source: column.integer(),
  ts: column.bigint().primary(),
  number: column.double().nullable(),
  field: column.text().primary(),
  data: column.json<SignalValue>().nullable(),
});

export const ChunkEntity = entity('signal_chunks', {
  first_ts: column.bigint().primary(),
  last_ts: column.bigint(),
  vehicle_id: column.integer().primary(),
  count: column.integer(),
  least_source: column.integer(),
  greatest_source: column.integer(),
  field: column.text().primary(),
  data: column.bytes(),
  others: column.json<SignalValue[]>().nullable(),
});

export const SpareEntity = entity('spare_signals', {
  id: column.bigint().primary().autoincrement(),
  vehicle_id: column.reference(VehicleEntity),
  source: column.integer(),
  field: column.text(),
  first_ts: column.bigint(),
  data: column.bytes(),
  others: column.json<SignalValue[]>().nullable(),
});

export const VehicleWorkEntity = entity('vehicle_work', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  dirty_from: column.bigint().nullable(),
  dirty_to: column.bigint().nullable(),
  claimed_from: column.bigint().nullable(),
  claimed_to: column.bigint().nullable(),
  holder: column.text().nullable(),
  wake_at: column.bigint().nullable(),
  not_before: column.bigint().default(0),
  rows_from: column.bigint().nullable(),
  retained_from: column.bigint().default(0),
});

export const DeadLetterEntity = entity('dead_letters', {
  id: column.bigint().primary().autoincrement(),
  vin: column.text().nullable(),
  topic: column.text(),
  code: column.text<RefusalCode>(),
  reason: column.text(),
  payload: column.bytes(),
  received_at: column.timestamp(),
});

export const CarSocketEntity = entity('car_sockets', {
  vin: column.text().primary(),
  holder: column.text().primary(),
  seen_at: column.bigint(),
});

export const StreamRefusalEntity = entity('stream_refusals', {
  id: column.id(),
  reason: column.text<RefusalReason>(),
  detail: column.text().nullable(),
  subject: column.text().nullable(),
  issuer: column.text().nullable(),
  address: column.text().nullable(),
  count: column.bigint(),
  first_at: column.timestamp(),
  last_at: column.timestamp(),
});

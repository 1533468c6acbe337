import { column, entity, type RowOf } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { type Missing, UserEntity } from '../accounts/index.js';
import type { Outgoing } from './channels/message.js';
import type { ChannelType, Preferences } from './channels/schema.js';
import type { Delivery } from './deliveries/schema.js';

export const ChannelEntity = entity('channels', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  type: column.text<ChannelType>(),
  config: column.sealed().nullable(),
  enabled: column.boolean().default(true),
  preferences: column.json<Partial<Preferences>>().defaultRaw("'{}'"),
  created_at: column.timestamp().defaultRaw('now()'),
  updated_at: column.timestamp().defaultRaw('now()'),
});
export type ChannelRow = RowOf<typeof ChannelEntity>;

export const QuietHoursEntity = entity('quiet_hours', {
  owner_id: column.reference(UserEntity).primary(),
  enabled: column.boolean(),
  start: column.text().fieldName('starts'),
  end: column.text().fieldName('ends'),
});

export const DeliveryEntity = entity('deliveries', {
  id: column.id(),
  uid: column.uuid().defaultRaw('gen_random_uuid()'),
  owner_id: column.reference(UserEntity),
  channel_id: column.reference(ChannelEntity),
  vehicle_id: column.reference(VehicleEntity).nullable(),
  vehicle_ids: column.integers().defaultRaw("'{}'"),
  alert_id: column.integer().nullable(),
  event: column.text<Outgoing['event']>(),
  /** Sorts the critical before the rest, which rank alike. */
  severity: column.text<Outgoing['severity']>().customOrder('critical'),
  title: column.text(),
  message: column.text(),
  data: column.json<object>(),
  status: column.text<Delivery['status']>().default('pending'),
  attempts: column.integer().default(0),
  error: column.text().nullable(),
  created_at: column.timestamp(),
  due_at: column.timestamp(),
  sent_at: column.timestamp().nullable(),
});
export type DeliveryRow = RowOf<typeof DeliveryEntity>;

export const ChannelPauseEntity = entity('delivery_lanes', {
  channel_id: column.reference(ChannelEntity).primary(),
  ready_at: column.timestamp(),
});

export const DigestEntity = entity('schedules', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  cron: column.text(),
  enabled: column.boolean().default(true),
  channel_ids: column.integers().nullable(),
  vehicle_ids: column.integers().nullable(),
  missing: column.json<Missing>().defaultRaw("'[]'"),
  timezone: column.text(),
  next_run_at: column.timestamp().nullable(),
  last_run_at: column.timestamp().nullable(),
  created_at: column.timestamp(),
});
export type DigestRow = RowOf<typeof DigestEntity>;

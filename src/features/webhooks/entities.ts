import { column, entity, type RowOf } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';
import type { EventType, RecordEventType, ResetReason } from './events.js';
import type { Delivery } from './schema.js';

export const WebhookEntity = entity('webhooks', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  /** The key that chose the URL or turned it on. The endpoint stops with it. */
  api_key_id: column.integer().nullable(),
  name: column.text().nullable(),
  url: column.sealed().nullable(),
  secret: column.sealed().nullable(),
  previous_secret: column.sealed().nullable(),
  previous_secret_expires_at: column.timestamp().nullable(),
  event_types: column.texts<RecordEventType>().nullable(),
  vehicle_ids: column.integers().nullable(),
  send_existing: column.boolean().default(false),
  enabled: column.boolean().default(true),
  disabled_reason: column.text().nullable(),
  /** Null is before every record. */
  cursor: column.text().nullable(),
  /** Rises with each change of the settings or the cursor, so that a read of the feed is stored only once. */
  revision: column.bigint().default(0),
  last_event_at: column.timestamp().nullable(),
  /** The cursor is of no more use, and the receiver has still to be told. */
  reset_due: column.boolean().default(false),
  reset_reason: column.text<ResetReason>().nullable(),
  reset_at: column.timestamp().nullable(),
  /** In a row. */
  failures: column.integer().default(0),
  paused_until: column.timestamp().nullable(),
  last_error: column.text().nullable(),
  last_success_at: column.timestamp().nullable(),
  created_at: column.timestamp(),
  updated_at: column.timestamp(),
});
export type WebhookRow = RowOf<typeof WebhookEntity>;

export const WebhookDeliveryEntity = entity('webhook_deliveries', {
  id: column.id(),
  webhook_id: column.reference(WebhookEntity),
  event_id: column.uuid().defaultRaw('gen_random_uuid()'),
  type: column.text<EventType>(),
  /** The record that it is about, such as `drive 41`. */
  subject: column.text().nullable(),
  vehicle_id: column.integer().nullable(),
  /** The vehicle whose data it holds, and with which it goes. The news of a deletion holds none. */
  record_vehicle_id: column.reference(VehicleEntity).nullable(),
  data: column.json<object>(),
  status: column.text<Delivery['status']>().default('pending'),
  superseded: column.boolean().default(false),
  attempts: column.integer().default(0),
  response_status: column.integer().nullable(),
  error: column.text().nullable(),
  /** The event's `timestamp`. */
  created_at: column.timestamp(),
  due_at: column.timestamp(),
  attempted_at: column.timestamp().nullable(),
  sent_at: column.timestamp().nullable(),
});
export type DeliveryRow = RowOf<typeof WebhookDeliveryEntity>;

import { column, entity } from './database/index.js';

export const InstallEntity = entity('install', {
  singleton: column.boolean().primary().default(true),
  id: column.text(),
  timeline_version: column.text().nullable(),
  ran_open: column.boolean().default(false),
  api_suspended: column.boolean().default(false),
  monthly_budget_usd: column.double().default(10),
  partner_domain: column.text().nullable(),
  partner_public_key: column.text().nullable(),
  /** The key that Tesla fetched at the last registration. Null for one from before this was noted. */
  registered_public_key: column.text().nullable(),
  setup_way: column.text<'own' | 'relay'>().nullable(),
  /** A hash of the key that the owner has saved. */
  saved_sealing_key: column.text().nullable(),
  next_address_lookup_at: column.timestamp().nullable(),
});

export const KeyringEntity = entity('keyring', {
  name: column.text().primary(),
  public_part: column.text(),
  /** Sealed by `Keyring`, whose rules are not those of a `sealed` column. */
  private_part: column.text(),
});

export const StoredSettingEntity = entity('stored_settings', {
  name: column.text().primary(),
  value: column.text(),
});

export const LeaseEntity = entity('leases', {
  name: column.text().primary(),
  holder: column.text(),
  expires_at: column.timestamp(),
});

export const JobEntity = entity('jobs', {
  id: column.bigint().primary().autoincrement(),
  kind: column.text(),
  key: column.integer(),
  due_at: column.bigint(),
  failures: column.integer().default(0),
});

export const SchemaVersionEntity = entity('schema_migrations', {
  version: column.integer().primary().autoincrement(false),
  dirty: column.boolean(),
});

import { column, entity } from '../../platform/database/index.js';
import type { Action, Level, Role } from '../../platform/procedure/index.js';
import { VehicleEntity } from '../../signals/index.js';

export const UserEntity = entity('users', {
  id: column.id(),
  subject: column.text().nullable(),
  created_at: column.timestamp().defaultRaw('now()'),
  role: column.text<Role>().nullable(),
  last_seen_at: column.timestamp().nullable(),
  impersonated_id: column.integer().nullable(),
  impersonation_ends_at: column.timestamp().nullable(),
});

export const UserSettingsEntity = entity('user_settings', {
  owner_id: column.reference(UserEntity).primary(),
  document: column.json<Record<string, unknown>>(),
});

export const GroupEntity = entity('vehicle_groups', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  owner: column.relation(UserEntity, 'owner_id'),
  name: column.text(),
  created_at: column.timestamp(),
});

export const GroupVehicleEntity = entity('group_vehicles', {
  group_id: column.reference(GroupEntity).primary(),
  vehicle_id: column.reference(VehicleEntity).primary(),
});

export const ShareEntity = entity('shares', {
  id: column.id(),
  user_id: column.reference(UserEntity),
  user: column.relation(UserEntity, 'user_id'),
  vehicle_id: column.reference(VehicleEntity).nullable(),
  group_id: column.reference(GroupEntity).nullable(),
  level: column.text<Exclude<Level, 'owner'>>(),
  created_at: column.timestamp(),
});

export const ApiKeyEntity = entity('api_keys', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  key_prefix: column.text(),
  key_hash: column.text(),
  scopes: column.texts<Action>(),
  vehicle_ids: column.integers().nullable(),
  expires_at: column.timestamp().nullable(),
  last_used_at: column.timestamp().nullable(),
  revoked_at: column.timestamp().nullable(),
  created_at: column.timestamp(),
});

export const TotpEnrolmentEntity = entity('totp_enrolments', {
  id: column.id(),
  user_id: column.reference(UserEntity),
  secret: column.sealed(),
  verified_at: column.timestamp().nullable(),
  last_step: column.bigint().nullable(),
  backup_code_hashes: column.texts().defaultRaw("'{}'"),
  failures: column.integer().default(0),
  locked_until: column.timestamp().nullable(),
});

export const SudoTokenEntity = entity('sudo_tokens', {
  token_hash: column.text().primary(),
  enrolment_id: column.reference(TotpEnrolmentEntity),
  expires_at: column.timestamp(),
});

export const AuditEntryEntity = entity('audit_log', {
  id: column.bigint().primary().autoincrement(),
  timestamp: column.timestamp(),
  action: column.text(),
  user_id: column.integer().nullable(),
  actor: column.text().nullable(),
  impersonator_id: column.integer().nullable(),
  impersonator: column.text().nullable(),
  api_key_id: column.integer().nullable(),
  address: column.text().nullable(),
  outcome: column.text<'succeeded' | 'failed' | 'refused'>(),
  error_code: column.text().nullable(),
  vehicle_ids: column.integers(),
  details: column.json<Record<string, unknown>>().columnType('json'),
  names: column.json<Record<string, (string | null)[]>>().columnType('json').nullable(),
  count: column.integer(),
  repeated_at: column.timestamp().nullable(),
});

export const PasswordEntity = entity('passwords', {
  user_id: column.reference(UserEntity).primary(),
  hash: column.text(),
  changed_at: column.timestamp(),
});

export const SessionEntity = entity('sessions', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  token_hash: column.text(),
  method: column.text<'password' | 'passkey' | 'oidc'>(),
  user_agent: column.text().nullable(),
  address: column.text().nullable(),
  created_at: column.timestamp(),
  last_seen_at: column.timestamp(),
  expires_at: column.timestamp(),
});

export const SignInLinkEntity = entity('sign_in_links', {
  id: column.id(),
  token_hash: column.text(),
  kind: column.text<'invitation' | 'reset' | 'first_admin'>(),
  user_id: column.reference(UserEntity).nullable(),
  role: column.text<Role>().nullable(),
  maker_id: column.reference(UserEntity).nullable(),
  created_at: column.timestamp(),
  expires_at: column.timestamp(),
});

export const GuessEntity = entity('sign_in_guesses', {
  id: column.bigint().primary().autoincrement(),
  /** A hash, since people type passwords into the field for the name. */
  account: column.text(),
  network: column.text(),
  expires_at: column.timestamp(),
});

import { column, entity } from '../../../platform/database/index.js';
import { UserEntity } from '../entities.js';

export const PasskeyEntity = entity('passkeys', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  host: column.text(),
  /** These two are in base64url. */
  credential_id: column.text(),
  public_key: column.text(),
  counter: column.bigint(),
  created_at: column.timestamp(),
  last_used_at: column.timestamp().nullable(),
});

export const ChallengeEntity = entity('sign_in_challenges', {
  id: column.bigint().primary().autoincrement(),
  token_hash: column.text(),
  purpose: column.text(),
  details: column.json<object>(),
  expires_at: column.timestamp(),
});

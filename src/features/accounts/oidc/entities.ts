import { column, entity } from '../../../platform/database/index.js';
import { UserEntity } from '../entities.js';

export const OidcIdentityEntity = entity('oidc_identities', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  issuer: column.text(),
  sub: column.text(),
  label: column.text().nullable(),
  created_at: column.timestamp(),
});

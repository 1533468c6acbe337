import { badRequest, defineError } from '../../../domain/errors.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import type { Caller, Page } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { accessChanged } from '../access/cache.js';
import { ACTIONS_OF_ROLE } from '../access/policy.js';
import { ApiKeyEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type ApiKey, apiKey, type CreatedApiKey, type KeyRequest } from './schema.js';

export type KeyRow = RowOf<typeof ApiKeyEntity>;

const scopeExceedsRole = defineError(
  'SCOPE_EXCEEDS_ROLE',
  403,
  'A key cannot have a scope that its user lacks.',
);

const KEY_PREFIX = 'vt_';
const SHOWN_LENGTH = KEY_PREFIX.length + 6;

const describe = ({ key_hash: _secret, ...row }: KeyRow): ApiKey => ({
  ...row,
  revoked: row.revoked_at !== null,
});

export async function listKeys(db: Sql, owner_id: number, page: Page): Promise<ApiKey[]> {
  return (await db.em().find(ApiKeyEntity, { owner_id }, { orderBy: { id: 'desc' }, ...page })).map(describe);
}

export async function createKey(
  { db, clock }: Needs<'db' | 'clock'>,
  { userId, role }: Caller,
  { name, scopes, vehicle_ids, expires_at }: KeyRequest,
): Promise<CreatedApiKey> {
  const excess = scopes.find((scope) => !ACTIONS_OF_ROLE[role].includes(scope));
  if (excess) throw scopeExceedsRole(`A ${role} cannot give a key the ${excess} scope.`);
  if (expires_at && toMicros(expires_at) <= clock.now())
    throw badRequest('expires_at: Expected a time in the future');
  const key = newToken(KEY_PREFIX);
  const row = await db.insert(ApiKeyEntity, {
    owner_id: userId,
    name,
    key_prefix: key.slice(0, SHOWN_LENGTH),
    key_hash: hashToken(key),
    scopes: [...new Set(scopes)],
    vehicle_ids: vehicle_ids && [...new Set(vehicle_ids)],
    expires_at: expires_at && formatTimestamp(toMicros(expires_at)),
    created_at: formatTimestamp(clock.now()),
  });
  return { ...describe(row), key };
}

export async function revokeKey(
  { db, clock, bus }: Needs<'db' | 'clock' | 'bus'>,
  id: number,
): Promise<ApiKey> {
  await db.update(ApiKeyEntity, { id, revoked_at: null }, { revoked_at: formatTimestamp(clock.now()) });
  bus.publish(accessChanged);
  return describe((await db.em().findOne(ApiKeyEntity, id)) ?? apiKey.missing());
}

export async function deleteKey({ db, bus }: Needs<'db' | 'bus'>, id: number): Promise<void> {
  await db.em().nativeDelete(ApiKeyEntity, id);
  bus.publish(accessChanged);
}

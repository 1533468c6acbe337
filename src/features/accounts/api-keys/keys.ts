import { badRequest, defineError } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  type Caller,
  findPage,
  type KeyGrant,
  listOrder,
  type PageInput,
} from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { AccessCache, accessChanged } from '../access/cache.js';
import { ACTIONS_OF_ROLE } from '../access/policy.js';
import { ApiKeyEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type ApiKey, apiKey, type CreatedApiKey, type KeyRequest } from './schema.js';

type KeyRow = RowOf<typeof ApiKeyEntity>;

const invalidKey = defineError('API_KEY_INVALID', 401, 'The API key is not known.');
const revokedKey = defineError('API_KEY_REVOKED', 401, 'The API key was revoked.');
const expiredKey = defineError('API_KEY_EXPIRED', 401, 'The API key has expired.');
const scopeExceedsRole = defineError(
  'SCOPE_EXCEEDS_ROLE',
  403,
  'A key cannot have a scope that its user lacks.',
);

const LAST_USE_PRECISION = MINUTE;
export const KEY_PREFIX = 'vt_';
const SHOWN_LENGTH = KEY_PREFIX.length + 6;

const describe = ({ key_hash: _secret, ...row }: KeyRow): ApiKey => ({
  ...row,
  revoked: row.revoked_at !== null,
});

export class ApiKeys {
  private readonly byHash: AccessCache<string, KeyRow>;

  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock'>) {
    this.byHash = new AccessCache(needs, async (key_hash) => {
      const key = await needs.db.em().findOne(ApiKeyEntity, { key_hash });
      // A failure is not cached, so made-up keys cannot fill the memory.
      if (!key) throw invalidKey();
      return key;
    });
  }

  /** Throws a 401 for a key that is unknown, expired or revoked. */
  async authenticate(token: string): Promise<KeyGrant> {
    const key = await this.byHash.get(hashToken(token));
    const { id, last_used_at } = key;
    const now = this.needs.clock.now();
    if (key.revoked_at) throw revokedKey();
    if (key.expires_at && toMicros(key.expires_at) <= now) throw expiredKey();
    if (!last_used_at || now - toMicros(last_used_at) >= LAST_USE_PRECISION) {
      key.last_used_at = formatTimestamp(now);
      await this.needs.db.update(ApiKeyEntity, { id, last_used_at }, { last_used_at: key.last_used_at });
    }
    return { id, userId: key.owner_id, scopes: key.scopes, vehicleIds: key.vehicle_ids };
  }
}

const ORDER = listOrder('API keys', { id: 'int desc' });

export async function listKeys(db: Sql, ctx: CallContext, page: PageInput): Promise<ApiKey[]> {
  const where = { owner_id: ctx.caller.userId };
  return (await findPage(ctx, ORDER, page, { db, entity: ApiKeyEntity, where })).map(describe);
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

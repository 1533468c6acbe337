import { defineError } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, toMicros } from '../../../domain/time.js';
import type { KeyGrant } from '../../../platform/procedure/index.js';
import { hashToken } from '../../../platform/tokens.js';
import { AccessCache } from '../access/cache.js';
import { ApiKeyEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { KeyRow } from './keys.js';

const invalidKey = defineError('API_KEY_INVALID', 401, 'The API key is not known.');
const revokedKey = defineError('API_KEY_REVOKED', 401, 'The API key was revoked.');
const expiredKey = defineError('API_KEY_EXPIRED', 401, 'The API key has expired.');

const LAST_USE_PRECISION = MINUTE;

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

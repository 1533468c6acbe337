import { defineError } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { KeyGrant } from '../../../platform/procedure/index.js';
import { hashToken } from '../../../platform/tokens.js';
import { accessChanged } from '../access/cache.js';
import type { KeyCheck } from '../access/parts.js';
import { findKeyByHash, type StoredKey } from './store.js';

const invalidKey = defineError('API_KEY_INVALID', 401, 'The API key is not known.');
const revokedKey = defineError('API_KEY_REVOKED', 401, 'The API key was revoked.');
const expiredKey = defineError('API_KEY_EXPIRED', 401, 'The API key has expired.');

/** Also the longest that a replica which missed a revocation goes on accepting the key. */
const CACHE_SPAN = 5 * SECOND;
const LAST_USE_PRECISION = MINUTE;

export class ApiKeys implements KeyCheck {
  // Holds promises, so that a read which began before a revocation is dropped with the rest.
  private readonly cache = new Map<string, { until: Micros; key: Promise<StoredKey | undefined> }>();

  constructor(private readonly platform: Platform) {
    platform.bus.subscribe(accessChanged, () => this.cache.clear());
    platform.bus.subscribe(resync, () => this.cache.clear());
  }

  async authenticate(token: string): Promise<KeyGrant> {
    const key = await this.find(hashToken(token));
    const now = this.platform.clock.now();
    if (!key) throw invalidKey();
    if (key.revoked) throw revokedKey();
    if (key.expires_at && toMicros(key.expires_at) <= now) throw expiredKey();
    await this.noteUse(key, now);
    return { id: key.id, userId: key.owner_id, scopes: key.scopes, vehicleIds: key.vehicle_ids };
  }

  private async find(hash: string): Promise<StoredKey | undefined> {
    const now = this.platform.clock.now();
    const cached = this.cache.get(hash);
    if (cached && now < cached.until) return cached.key;

    const reading = findKeyByHash(this.platform.db, hash);
    this.cache.set(hash, { until: now + CACHE_SPAN, key: reading });
    let key: StoredKey | undefined;
    try {
      key = await reading;
      return key;
    } finally {
      // Only real keys stay, so that made-up ones cannot fill the memory.
      if (!key) this.cache.delete(hash);
    }
  }

  private async noteUse(key: StoredKey, now: Micros): Promise<void> {
    if (key.last_used_at && now - toMicros(key.last_used_at) < LAST_USE_PRECISION) return;
    key.last_used_at = formatTimestamp(now);
    await this.platform.db.query(
      'update api_keys set last_used_at = $2 where id = $1 and (last_used_at is null or last_used_at <= $3)',
      [key.id, key.last_used_at, formatTimestamp(now - LAST_USE_PRECISION)],
    );
  }
}

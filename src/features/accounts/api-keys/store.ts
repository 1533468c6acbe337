import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Platform } from '../../../platform/platform.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { accessChanged } from '../access/cache.js';
import type { ApiKey, CreatedApiKey, KeyRequest } from './schema.js';

export type StoredKey = ApiKey & { owner_id: number };

const KEY_PREFIX = 'vt_';
const SHOWN_LENGTH = KEY_PREFIX.length + 6;
const COLUMNS = `id, owner_id, name, key_prefix, scopes, vehicle_ids, expires_at, last_used_at,
  revoked_at is not null as revoked, revoked_at, created_at`;

export async function findKeyByHash(db: Sql, hash: string): Promise<StoredKey | undefined> {
  return (await db.query<StoredKey>(`select ${COLUMNS} from api_keys where key_hash = $1`, [hash]))[0];
}

export function listKeys(
  db: Sql,
  ownerId: number,
  { limit, offset }: { limit: number; offset: number },
): Promise<StoredKey[]> {
  return db.query(`select ${COLUMNS} from api_keys where owner_id = $1 order by id desc limit $2 offset $3`, [
    ownerId,
    limit,
    offset,
  ]);
}

export async function createKey(
  { db, clock }: Platform,
  ownerId: number,
  request: KeyRequest,
): Promise<CreatedApiKey> {
  const key = newToken(KEY_PREFIX);
  const [stored] = (await db.query(
    `insert into api_keys (owner_id, name, key_prefix, key_hash, scopes, vehicle_ids, expires_at, created_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8) returning ${COLUMNS}`,
    [
      ownerId,
      request.name,
      key.slice(0, SHOWN_LENGTH),
      hashToken(key),
      [...new Set(request.scopes)],
      request.vehicle_ids ? [...new Set(request.vehicle_ids)] : null,
      request.expires_at ? formatTimestamp(toMicros(request.expires_at)) : null,
      formatTimestamp(clock.now()),
    ],
  )) as [StoredKey];
  return { ...stored, key };
}

export async function revokeKey({ db, clock, bus }: Platform, id: number): Promise<StoredKey | undefined> {
  const [key] = await db.query<StoredKey>(
    `update api_keys set revoked_at = coalesce(revoked_at, $2) where id = $1 returning ${COLUMNS}`,
    [id, formatTimestamp(clock.now())],
  );
  bus.publish(accessChanged);
  return key;
}

export async function deleteKey({ db, bus }: Platform, id: number): Promise<void> {
  await db.query('delete from api_keys where id = $1', [id]);
  bus.publish(accessChanged);
}

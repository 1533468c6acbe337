import { badRequest } from '../../../domain/errors.js';
import type { Sql } from '../../../platform/database/index.js';
import { DEFAULTS, type SettingsChange, type UserSettings } from './schema.js';

const MAX_BYTES = 256 * 1024;

/** One statement, because every list of dated records asks for its user's time zone. */
export async function readSettings(db: Sql, userId: number): Promise<UserSettings> {
  const { document, ...install } = await db.queryOne<{
    document: object | null;
    api_suspended: boolean;
    monthly_budget_usd: number;
  }>(
    'select document, api_suspended, monthly_budget_usd from install left join user_settings on owner_id = $1',
    [userId],
  );
  return { ...DEFAULTS, ...document, ...install };
}

/** Merges the user's own keys, and never the install's. Null removes a key. The caller announces the change. */
export async function mergeSettings(tx: Sql, userId: number, change: SettingsChange): Promise<void> {
  const { monthly_budget_usd: _budget, api_suspended: _readOnly, ...own } = change;
  const removed = Object.keys(own).filter((key) => own[key] === null);
  const { bytes } = await tx.queryOne<{ bytes: number }>(
    `insert into user_settings (owner_id, document) values ($1, $2::jsonb - $3::text[])
     on conflict (owner_id) do update set document = (user_settings.document || excluded.document) - $3::text[]
     returning octet_length(document::text) as bytes`,
    [userId, JSON.stringify(own), removed],
  );
  if (bytes > MAX_BYTES)
    throw badRequest(`Your settings would exceed ${MAX_BYTES / 1024} KiB. Set keys to null to remove them.`);
}

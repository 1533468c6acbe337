import { badRequest } from '../../../domain/errors.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { TimeZones } from '../../../platform/schedules.js';
import { DEFAULTS, type InstallSettings, type SettingsChange, type UserSettings } from './schema.js';

/** `userId` is null when the install's settings changed. */
export const settingsChanged = defineTopic<{ userId: number | null }>('settingsChanged');

const MAX_BYTES = 256 * 1024;

/** Stores the user's own keys, and never the install's. The caller announces the change. */
export async function mergeSettings(tx: Sql, userId: number, change: SettingsChange): Promise<void> {
  const { monthly_budget_usd: _budget, api_suspended: _readOnly, ...own } = change;
  const removed = Object.keys(own).filter((key) => own[key] === null);
  const [{ bytes }] = (await tx.query(
    `insert into user_settings (owner_id, document) values ($1, $2::jsonb - $3::text[])
         on conflict (owner_id) do update set document = (user_settings.document || excluded.document) - $3::text[]
         returning octet_length(document::text) as bytes`,
    [userId, JSON.stringify(own), removed],
  )) as [{ bytes: number }];
  if (bytes > MAX_BYTES)
    throw badRequest(`Your settings would exceed ${MAX_BYTES / 1024} KiB. Set keys to null to remove them.`);
}

/** Read from the database each time, so that a suspension holds on every replica at once. */
export class Settings implements TimeZones {
  readonly changed = settingsChanged;

  constructor(private readonly platform: Pick<Platform, 'db' | 'bus'>) {}

  async of(userId: number): Promise<UserSettings> {
    const [{ document, ...install }] = (await this.platform.db.query(
      `select document, api_suspended, monthly_budget_usd
       from install left join user_settings on owner_id = $1`,
      [userId],
    )) as [{ document: object | null; api_suspended: boolean; monthly_budget_usd: number }];
    return { ...DEFAULTS, ...document, ...install };
  }

  async timezoneOf(userId: number): Promise<string> {
    return (await this.of(userId)).timezone;
  }

  async install(): Promise<InstallSettings> {
    const [row] = await this.platform.db.query(
      'select api_suspended as suspended, monthly_budget_usd from install',
    );
    return row as InstallSettings;
  }

  /** Merges by top-level key, and null removes a key. The caller decides who may pass a budget. */
  async change(userId: number, change: SettingsChange): Promise<void> {
    const { db, bus } = this.platform;
    const budget = change.monthly_budget_usd;
    await db.transaction(async (tx) => {
      await mergeSettings(tx, userId, change);
      if (budget !== undefined) await tx.query('update install set monthly_budget_usd = $1', [budget]);
    });
    bus.publish(settingsChanged, { userId });
    if (budget !== undefined) bus.publish(settingsChanged, { userId: null });
  }

  /** Flips the switch, unless a value is given. Returns the new value. */
  async suspend(value?: boolean): Promise<boolean> {
    const [{ suspended }] = (await this.platform.db.query(
      'update install set api_suspended = coalesce($1, not api_suspended) returning api_suspended as suspended',
      [value ?? null],
    )) as [{ suspended: boolean }];
    this.platform.bus.publish(settingsChanged, { userId: null });
    return suspended;
  }
}

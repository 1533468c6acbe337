import { forbidden } from '../../../domain/errors.js';
import { defineTopic } from '../../../platform/bus/index.js';
import { changeInstall, readInstall } from '../../../platform/install.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { TimeZones } from '../../../platform/schedules.js';
import type { Needs } from '../needs.js';
import type { SettingsChange, UserSettings } from './schema.js';
import { mergeSettings, readSettings } from './settings.sql.js';

/** `userId` is null when the install's settings changed. */
export const settingsChanged = defineTopic<{ userId: number | null }>('settingsChanged');

/** A key that is limited to some vehicles does not speak for the install. */
export function administersInstall({ role, key }: Caller): boolean {
  return role === 'admin' && !key?.vehicleIds;
}

/** Read from the database each time, so that a suspension holds on every replica at once. */
export class Settings implements TimeZones {
  readonly changed = settingsChanged;

  constructor(private readonly needs: Needs<'db' | 'bus'>) {}

  of(userId: number): Promise<UserSettings> {
    return readSettings(this.needs.db, userId);
  }

  async timezoneOf(userId: number): Promise<string> {
    return (await this.of(userId)).timezone;
  }

  async install(): Promise<{ suspended: boolean; monthly_budget_usd: number }> {
    const { api_suspended, monthly_budget_usd } = await readInstall(this.needs.db);
    return { suspended: api_suspended, monthly_budget_usd };
  }

  async change(caller: Caller, change: SettingsChange): Promise<void> {
    const { db, bus } = this.needs;
    const budget = change.monthly_budget_usd;
    // A client may send back what it read, the budget included.
    const changesBudget = budget !== undefined && budget !== (await this.install()).monthly_budget_usd;
    if (changesBudget && !administersInstall(caller))
      throw forbidden('Only an admin may change monthly_budget_usd.');
    await db.transaction(async (tx) => {
      await mergeSettings(tx, caller.userId, change);
      if (changesBudget) await changeInstall(tx, { monthly_budget_usd: budget });
    });
    bus.publish(settingsChanged, { userId: caller.userId });
    if (changesBudget) bus.publish(settingsChanged, { userId: null });
  }

  /** Flips the switch, unless a value is given. Returns the new value. */
  async suspend(value?: boolean): Promise<boolean> {
    const suspended = value ?? !(await this.install()).suspended;
    const changed = await changeInstall(
      this.needs.db,
      { api_suspended: suspended },
      { api_suspended: !suspended },
    );
    // Another flip came first.
    if (!changed && value === undefined) return this.suspend();
    this.needs.bus.publish(settingsChanged, { userId: null });
    return suspended;
  }
}

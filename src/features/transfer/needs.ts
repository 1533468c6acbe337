import type { Accounts } from '../accounts/index.js';
import type { Costs } from '../costs/index.js';
import type { Base } from '../module.js';
import type { Notify } from '../notify/index.js';
import type { Places } from '../places/index.js';
import type { Planning } from '../plans/index.js';
import type { Prices } from '../prices/index.js';
import type { Rules } from '../rules/index.js';
import type { Vehicles } from '../vehicles/index.js';

type Given = Pick<Base, 'config' | 'log' | 'clock' | 'db' | 'bus' | 'queue' | 'secrets' | 'offers'> &
  Pick<Base, 'signalLog' | 'registry' | 'intake' | 'worker'> &
  Pick<Accounts, 'directory' | 'settings'> &
  Pick<Vehicles, 'fleet'> &
  Pick<Prices, 'priceFeeds'> &
  Pick<Places, 'geofences' | 'renamePlaces'> &
  Pick<Costs, 'setImportedCosts' | 'restoreSolar'> &
  Pick<Notify, 'channels' | 'digests'> &
  Pick<Rules, 'automations'> &
  Pick<Planning, 'chargePlans'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

export type BackupNeeds = Needs<'config' | 'log' | 'clock' | 'db' | 'queue'>;

/** For a user's settings, with their feeds, geofences, channels, rules, automations and digests. */
export type SettingsNeeds = Needs<'db' | 'bus' | 'clock' | 'secrets' | 'directory' | 'settings'> &
  Needs<'priceFeeds' | 'geofences' | 'channels' | 'digests' | 'automations'>;

/** An export or an import may be of a whole account. */
type AccountNeeds = SettingsNeeds & Needs<'config' | 'log' | 'queue' | 'signalLog' | 'registry'>;
export type ExportNeeds = AccountNeeds & Needs<'fleet'>;
export type ImportNeeds = AccountNeeds &
  Needs<
    'offers' | 'intake' | 'worker' | 'renamePlaces' | 'setImportedCosts' | 'restoreSolar' | 'chargePlans'
  >;

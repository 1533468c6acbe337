import type { Accounts } from '../accounts/index.js';
import type { Connection } from '../connection/index.js';
import type { Base } from '../module.js';
import type { Places } from '../places/index.js';
import type { Prices } from '../prices/index.js';

type Given = Pick<Base, 'config' | 'log' | 'clock' | 'db' | 'queue' | 'signalLog'> &
  Pick<Accounts, 'settings'> &
  Pick<Connection, 'tesla'> &
  Pick<Prices, 'priceFeeds'> &
  Pick<Places, 'geofences'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

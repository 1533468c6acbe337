import type { Accounts } from '../accounts/index.js';
import type { Connection } from '../connection/index.js';
import type { Costs } from '../costs/index.js';
import type { Base } from '../module.js';
import type { Notify } from '../notify/index.js';
import type { Places } from '../places/index.js';
import type { Prices } from '../prices/index.js';

type Given = Pick<
  Base,
  'clock' | 'db' | 'live' | 'log' | 'bus' | 'queue' | 'signalLog' | 'installId' | 'mqtt'
> &
  Pick<Accounts, 'settings' | 'directory'> &
  Pick<Connection, 'commands' | 'tesla' | 'poller' | 'usage'> &
  Pick<Prices, 'priceFeeds'> &
  Pick<Places, 'geofences'> &
  Costs &
  Pick<Notify, 'outbox'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

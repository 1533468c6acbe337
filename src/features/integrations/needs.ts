import type { Accounts } from '../accounts/index.js';
import type { ChangeFeed } from '../changes/index.js';
import type { Connection } from '../connection/index.js';
import type { Base } from '../module.js';
import type { Places } from '../places/index.js';
import type { Vehicles } from '../vehicles/index.js';

type Given = Pick<Base, 'config' | 'clock' | 'metrics' | 'db' | 'bus' | 'live' | 'mqtt'> &
  Pick<Base, 'storedConfig' | 'log' | 'offers'> &
  ChangeFeed &
  Pick<Accounts, 'settings' | 'directory' | 'gate'> &
  Pick<Connection, 'poller'> &
  Pick<Vehicles, 'fleet'> &
  Pick<Places, 'geofences'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

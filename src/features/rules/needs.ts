import type { Accounts } from '../accounts/index.js';
import type { Connection } from '../connection/index.js';
import type { Base } from '../module.js';
import type { Notify } from '../notify/index.js';
import type { Places } from '../places/index.js';
import type { Vehicles } from '../vehicles/index.js';

type Given = Pick<
  Base,
  | 'log'
  | 'config'
  | 'clock'
  | 'db'
  | 'bus'
  | 'scheduler'
  | 'queue'
  | 'secrets'
  | 'installId'
  | 'signalLog'
  | 'registry'
  | 'live'
  | 'offers'
> &
  Pick<Accounts, 'directory' | 'settings'> &
  Pick<Connection, 'usage' | 'commands' | 'streaming'> &
  Pick<Vehicles, 'fleet'> &
  Pick<Places, 'geofences'> &
  Pick<Notify, 'outbox'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

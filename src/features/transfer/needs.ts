import type { Accounts } from '../accounts/index.js';
import type { Costs } from '../costs/index.js';
import type { History } from '../history/index.js';
import type { Base } from '../module.js';
import type { Places } from '../places/index.js';
import type { Vehicles } from '../vehicles/index.js';

type Given = Pick<
  Base,
  | 'config'
  | 'log'
  | 'clock'
  | 'db'
  | 'bus'
  | 'leases'
  | 'scheduler'
  | 'secrets'
  | 'signalLog'
  | 'registry'
  | 'intake'
  | 'worker'
  | 'offers'
> &
  Pick<Accounts, 'directory' | 'settings'> &
  Pick<Vehicles, 'fleet'> &
  Pick<History, 'drives' | 'charges'> &
  Pick<Places, 'geofences' | 'renamePlaces'> &
  Pick<Costs, 'setImportedCosts'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

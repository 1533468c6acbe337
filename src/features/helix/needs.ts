import type { Accounts } from '../accounts/index.js';
import type { History } from '../history/index.js';
import type { Base } from '../module.js';
import type { Places } from '../places/index.js';
import type { Rules } from '../rules/index.js';
import type { Vehicles } from '../vehicles/index.js';

type Given = Pick<Base, 'config' | 'clock' | 'db' | 'bus' | 'secrets' | 'registry' | 'offers'> &
  Pick<Accounts, 'settings' | 'directory'> &
  Pick<Vehicles, 'fleet'> &
  Pick<History, 'drives' | 'charges'> &
  Pick<Places, 'geofences'> &
  Pick<Rules, 'automations'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

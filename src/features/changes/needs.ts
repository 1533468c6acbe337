import type { Accounts } from '../accounts/index.js';
import type { Base } from '../module.js';
import type { Vehicles } from '../vehicles/index.js';

type Given = Pick<Base, 'config' | 'clock' | 'db' | 'bus' | 'log'> &
  Pick<Accounts, 'directory'> &
  Pick<Vehicles, 'fleet'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

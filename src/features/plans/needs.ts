import type { Accounts } from '../accounts/index.js';
import type { Base } from '../module.js';
import type { Places } from '../places/index.js';

type Given = Pick<Base, 'clock' | 'db' | 'live'> & Pick<Accounts, 'settings'> & Pick<Places, 'geofences'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

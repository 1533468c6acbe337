import type { Accounts } from '../accounts/index.js';
import type { Base } from '../module.js';

type Given = Pick<Base, 'config' | 'clock' | 'db' | 'queue' | 'secrets' | 'offers'> &
  Pick<Accounts, 'settings'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

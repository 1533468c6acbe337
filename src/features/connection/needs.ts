import type { Accounts } from '../accounts/index.js';
import type { Base } from '../module.js';

type Given = Pick<
  Base,
  | 'config'
  | 'storedConfig'
  | 'log'
  | 'clock'
  | 'tracer'
  | 'db'
  | 'bus'
  | 'leases'
  | 'secrets'
  | 'registry'
  | 'live'
  | 'intake'
  | 'carStream'
> &
  Pick<Accounts, 'directory' | 'settings' | 'gate'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

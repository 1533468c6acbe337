import type { Connection } from '../connection/index.js';
import type { Base } from '../module.js';

type Given = Pick<
  Base,
  'config' | 'clock' | 'metrics' | 'db' | 'scheduler' | 'signalLog' | 'mqtt' | 'offers'
> &
  Pick<Connection, 'tesla'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

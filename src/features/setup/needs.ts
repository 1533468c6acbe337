import type { Accounts } from '../accounts/index.js';
import type { Connection } from '../connection/index.js';
import type { HttpsServices } from '../https/index.js';
import type { Base } from '../module.js';

export type Needs = Pick<
  Base,
  'config' | 'storedConfig' | 'log' | 'clock' | 'db' | 'bus' | 'registry' | 'live'
> &
  Pick<Accounts, 'directory' | 'settings'> &
  Pick<Connection, 'tesla' | 'usage' | 'streaming' | 'streamListener' | 'pairings'> &
  HttpsServices;

import type { Accounts } from '../features/accounts/index.js';
import type { Helix } from '../features/helix/index.js';
import type { HttpsServices } from '../features/https/index.js';
import type { Platform } from '../platform/platform.js';

type Given = Pick<Platform, 'config' | 'log' | 'clock' | 'metrics' | 'db'> &
  Pick<Accounts, 'gate'> &
  HttpsServices &
  Pick<Helix, 'tools'>;

/** What the transports take from the platform and the modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

/** What a call's context is made of. */
export type Guards = Needs<'gate' | 'config' | 'log'>;

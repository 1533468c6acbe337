import type { Services } from '../../platform/services.js';
import type { Accounts } from '../accounts/index.js';
import type { Costs } from '../costs/index.js';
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
  | 'queue'
  | 'secrets'
  | 'signalLog'
  | 'registry'
  | 'intake'
  | 'worker'
  | 'offers'
> &
  Pick<Accounts, 'directory' | 'settings'> &
  Pick<Vehicles, 'fleet'> &
  Pick<Places, 'geofences' | 'renamePlaces'> &
  Pick<Costs, 'setImportedCosts'>;

/** What this module takes from the platform and from earlier modules, or the named part of that. */
export type Needs<Name extends keyof Given = keyof Given> = Pick<Given, Name>;

export type BackupNeeds = Needs<'config' | 'log' | 'clock' | 'db' | 'queue'>;

/** What it takes to make any export's file. */
export type ExportNeeds = Services;

export type ImportNeeds = Services;

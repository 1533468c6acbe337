import type { Accounts } from '../features/accounts/index.js';
import type { Connection } from '../features/connection/index.js';
import type { Costs } from '../features/costs/index.js';
import type { Helix } from '../features/helix/index.js';
import type { History } from '../features/history/index.js';
import type { Base } from '../features/module.js';
import type { Notify } from '../features/notify/index.js';
import type { Places } from '../features/places/index.js';
import type { Rules } from '../features/rules/index.js';
import type { Vehicles } from '../features/vehicles/index.js';

/** Everything that the modules offer, for code that does not yet name its needs. */
export interface Services
  extends Base,
    Accounts,
    Vehicles,
    Connection,
    History,
    Places,
    Costs,
    Notify,
    Rules,
    Helix {}

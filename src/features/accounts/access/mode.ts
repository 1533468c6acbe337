import { authMode, type Config } from '../../../platform/config/index.js';
import { changeInstall } from '../../../platform/install.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { changeVehicles } from '../../../signals/index.js';
import type { Needs } from '../needs.js';

/** The user row that stands for the install itself. The first admin takes it over, with all that it owns. */
export const INSTALL_USER_ID = 1;

/** The one caller of open mode. */
export const INSTALL: Caller = {
  userId: INSTALL_USER_ID,
  subject: null,
  role: 'admin',
  key: null,
  impersonator: null,
  vehicleIds: null,
};

export function isOpenMode(config: Config): boolean {
  return authMode(config) === 'open';
}

/** When open mode ends, its vehicles become the install's, and so its first admin's. */
export function noteMode({ db, config }: Needs<'db' | 'config'>): Promise<void> {
  const open = isOpenMode(config);
  return db.transaction(async (tx) => {
    const changed = await changeInstall(tx, { ran_open: open }, { ran_open: !open });
    if (changed && !open) await changeVehicles(tx, { owner_id: null }, { owner_id: INSTALL_USER_ID });
  });
}

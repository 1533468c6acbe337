import { authMode, type Config } from '../../../platform/config/index.js';
import type { Sql } from '../../../platform/database/index.js';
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

/** Its vehicles become the install's, and so its first admin's. False when it had ended already. */
export async function endOpenMode(tx: Sql): Promise<boolean> {
  const ended = await changeInstall(tx, { ran_open: false }, { ran_open: true });
  if (ended) await changeVehicles(tx, { owner_id: null }, { owner_id: INSTALL_USER_ID });
  return ended;
}

export async function noteMode({ db, config }: Needs<'db' | 'config'>): Promise<void> {
  if (isOpenMode(config)) await changeInstall(db, { ran_open: true }, { ran_open: false });
  else await db.transaction(endOpenMode);
}

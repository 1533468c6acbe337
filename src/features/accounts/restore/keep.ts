import type { KeepLive, LiveInstall } from '../../../platform/backup/index.js';
import type { Config } from '../../../platform/config/index.js';
import { dropEntriesInBackup, keepAuditLog } from '../audit/audit.sql.js';
import { CREDENTIAL_TABLES, keepCredentials } from './credentials.js';
import { keepSharing } from './sharing.js';
import { keepUsers } from './users.js';

const FIRST_ADMIN = 'Kept the admin of this new install, who signs in as before.';

async function carsLost(live: LiveInstall): Promise<string[]> {
  const cars = (await live.rows<{ id: number; vin: string }>('vehicles')) ?? [];
  const vins = cars.filter(({ id }) => !live.idsOf('vehicles').has(id)).map(({ vin }) => vin);
  return vins.length > 0
    ? [`Cars that the backup lacks are gone, with their owners and shares: ${vins.join(', ')}.`]
    : [];
}

/** Who may do what stays as the install has it. */
export const keepAccess = (config: Config): KeepLive => ({
  tables: [
    'install',
    'users',
    'vehicles',
    'vehicle_groups',
    'group_vehicles',
    'shares',
    'audit_log',
    ...CREDENTIAL_TABLES,
  ],
  async keep(tx, live) {
    await dropEntriesInBackup(tx, live);
    const notes = [...(await keepUsers(tx, live, config)), ...(await keepSharing(tx, live))];
    await keepCredentials(tx, live);
    const entries = await keepAuditLog(tx, live);
    if (live.relation === 'fresh') {
      const users = await live.rows<{ subject: string | null }>('users');
      return users?.some(({ subject }) => subject !== null) ? [FIRST_ADMIN] : [];
    }
    return [
      'Kept the users and their roles, passwords, passkeys, two-factor codes, signed-in devices and API keys, and who owns and may see each car.',
      ...notes,
      ...(await carsLost(live)),
      ...(entries > 0
        ? [`Kept the audit log, with ${entries} newer ${entries === 1 ? 'entry' : 'entries'}.`]
        : []),
    ];
  },
});

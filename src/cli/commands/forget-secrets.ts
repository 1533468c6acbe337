import { backUpBeforeMigrating } from '../../platform/backup/index.js';
import { systemClock } from '../../platform/clock.js';
import { type Environment, parseConfig } from '../../platform/config/index.js';
import { migrate } from '../../platform/database/index.js';
import { countByColumn, findLost, forgetWithin } from '../../platform/secrets/index.js';
import { assembleOffline } from '../services.js';
import { withStorage } from '../storage.js';

/** Not a task: the services that tasks run on refuse to start while a secret cannot be read. */
export async function forgetSecrets(environment: Environment, confirmed: boolean): Promise<string> {
  const config = parseConfig(environment);
  return withStorage(config, async (db) => {
    await backUpBeforeMigrating(db, config, systemClock.now());
    await migrate(db);
    const { secrets, offers } = (await assembleOffline(config, db)).services;
    const lost = await findLost(db, secrets, offers.sealedColumns);
    if (lost.length === 0) return 'Every stored secret can be read. Nothing was changed.';
    if (!confirmed)
      return `These secrets cannot be decrypted: ${countByColumn(lost)}. Nothing was changed. Add --yes to delete them for good.`;
    await db.transaction((tx) => forgetWithin(tx, lost));
    return `Deleted the secrets that could not be decrypted: ${countByColumn(lost)}.`;
  });
}

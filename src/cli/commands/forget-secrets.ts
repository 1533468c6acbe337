import { backUpBeforeMigrating } from '../../platform/backup/index.js';
import { systemClock } from '../../platform/clock.js';
import { type Environment, parseConfig } from '../../platform/config/index.js';
import { migrate } from '../../platform/database/index.js';
import { countByColumn, findLost, forgetWithin, Keyring } from '../../platform/secrets/index.js';
import { assembleOffline } from '../services.js';
import { withStorage } from '../storage.js';

const CAUTION =
  'First look for a saved sealing.key, and in the DATA_DIR of other replicas: without the partner key, every car must be paired again.';

/** Not a task: the services that tasks run on refuse to start while a secret cannot be read. */
export async function forgetSecrets(environment: Environment, confirmed: boolean): Promise<string> {
  const config = parseConfig(environment);
  return withStorage(config, async (db) => {
    await backUpBeforeMigrating(db, config, systemClock.now());
    await migrate(db);
    const { secrets, offers } = (await assembleOffline(config, db)).services;
    const lost = await findLost(db, secrets, offers.sealedColumns);
    const locked = await new Keyring(config, db).locked();
    if (lost.length + locked.length === 0) return 'Every stored secret can be read. Nothing was changed.';
    const keys = locked.map((name) => `the private key "${name}"`);
    const named = [countByColumn(lost), ...keys].filter(Boolean).join(', ');
    const caution = locked.length > 0 ? ` ${CAUTION}` : '';
    if (!confirmed)
      return `These secrets cannot be decrypted: ${named}. Nothing was changed. Add --yes to delete them for good.${caution}`;
    await db.transaction(async (tx) => {
      await forgetWithin(tx, lost);
      await new Keyring(config, tx).forgetLocked();
    });
    const next =
      locked.length > 0 ? ' Start the server: "voltrail doctor" then says what to set up again.' : '';
    return `Deleted the secrets that could not be decrypted: ${named}.${next}`;
  });
}

import { MINUTE } from '../domain/time.js';
import { checkSchema, listMigrations, vacuumChangedTables } from './database/index.js';
import * as entities from './entities.js';
import type { Platform } from './platform.js';

/** The platform's own tables, upkeep and health, offered as any module's are. */
export function platformModule({ db, bus, storedConfig }: Pick<Platform, 'db' | 'bus' | 'storedConfig'>) {
  const newestSchema = listMigrations().length;
  return {
    entities,
    keepLive: storedConfig.keepLive,
    recurring: [
      storedConfig.job,
      db.embedded && { name: 'vacuum', every: 5 * MINUTE, run: () => vacuumChangedTables(db) },
    ],
    healthChecks: [
      { name: 'database', check: () => db.check() },
      { name: 'schema', check: () => checkSchema(db, newestSchema) },
      { name: 'cache', check: () => bus.check() },
    ],
  };
}

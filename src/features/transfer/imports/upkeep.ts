import { readdir, rm, stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { DAY, formatTimestamp, MILLISECOND, type Micros, SECOND } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import { nullIfMissing } from '../../../platform/files.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { listVehicleIds, signalsErased } from '../../../signals/index.js';
import { ImportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { countEnded, type Ended } from './counts.sql.js';
import { discardUpload, uploadPath } from './store.js';

const UPLOADS_KEPT: Micros = 7 * DAY;

/** What a crash leaves of an upload belongs to no import, and may hold another logger's tokens. */
async function removeStrays({ db, config }: Needs<'db' | 'config'>): Promise<void> {
  const files = (await readdir(uploadPath(config, '')).catch(nullIfMissing)) ?? [];
  if (files.length === 0) return;
  const owned = await db.em().find(ImportEntity, { stored_file: { $in: files } });
  for (const file of files.filter((name) => !owned.some(({ stored_file }) => stored_file === name))) {
    const path = uploadPath(config, file);
    const found = await stat(path).catch(nullIfMissing);
    // A file's age is by the system's clock. A younger one may be arriving, or be read by the command line.
    if (found && (Date.now() - found.mtimeMs) * MILLISECOND > DAY)
      await rm(path, { force: true, recursive: true });
  }
}

export async function pruneUploads(needs: Needs<'db' | 'config' | 'clock'>): Promise<void> {
  const stale = await needs.db.em().find(ImportEntity, {
    stored_file: { $ne: null },
    finished_at: { $ne: null },
    $or: [{ finished_at: { $lt: formatTimestamp(needs.clock.now() - UPLOADS_KEPT) } }, { owner_id: null }],
  });
  await forEachSettled(stale, { nameOf: ({ id }) => `import ${id}` }, (row) => discardUpload(needs, row));
  await removeStrays(needs);
}

/** On PostgreSQL without Redis, the server hears nothing of an import that another process ran or undid. */
export function importWatch({ db, bus }: Needs<'db' | 'bus'>): RecurringJob | false {
  let seen: Ended | undefined;
  async function run(): Promise<void> {
    const now = await countEnded(db);
    if (seen && now.undone !== seen.undone)
      bus.publish(signalsErased, { vehicleIds: await listVehicleIds(db, null) });
    if (seen && !isDeepStrictEqual(now, seen)) bus.publish(resync);
    seen = now;
  }
  return !db.embedded && !bus.redis && { name: 'import-watch', every: SECOND, run };
}

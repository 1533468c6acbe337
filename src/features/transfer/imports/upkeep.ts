import { isDeepStrictEqual } from 'node:util';
import { DAY, formatTimestamp, type Micros, SECOND } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { listVehicleIds, signalsErased } from '../../../signals/index.js';
import { ImportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { countEnded, type Ended } from './counts.sql.js';
import { discardUpload } from './store.js';

const UPLOADS_KEPT: Micros = 7 * DAY;

export async function pruneUploads(needs: Needs<'db' | 'config' | 'clock'>): Promise<void> {
  const stale = await needs.db.em().find(ImportEntity, {
    stored_file: { $ne: null },
    finished_at: { $ne: null },
    $or: [{ finished_at: { $lt: formatTimestamp(needs.clock.now() - UPLOADS_KEPT) } }, { owner_id: null }],
  });
  await forEachSettled(stale, { nameOf: ({ id }) => `import ${id}` }, (row) => discardUpload(needs, row));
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

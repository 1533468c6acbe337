import type { Services } from '../../../platform/services.js';
import type { LinkedVehicle } from '../link/types.js';
import { deleteConfig, reasonOf } from './upstream.js';

type Parts = Pick<Services, 'db' | 'tesla' | 'log'>;

export async function queueRemoval({ db }: Parts, { vin, userId }: LinkedVehicle): Promise<void> {
  await db.query('insert into stream_removals values ($1, $2) on conflict (vin) do update set user_id = $2', [
    vin,
    userId,
  ]);
}

/** Deletes the queued configurations at Tesla. False when some stay queued. */
export async function flushRemovals(
  { db, tesla, log }: Parts,
  onlyVin: string | null = null,
): Promise<boolean> {
  const removals = await db.query<{ vin: string; user_id: number }>(
    'select * from stream_removals where $1::text is null or vin = $1',
    [onlyVin],
  );
  let complete = true;
  for (const { vin, user_id } of removals) {
    try {
      await deleteConfig(tesla, user_id, vin);
      await db.query('delete from stream_removals where vin = $1', [vin]);
    } catch (error) {
      log.warn({ reason: reasonOf(error) }, 'A telemetry configuration is still to be deleted at Tesla');
      complete = false;
    }
  }
  return complete;
}

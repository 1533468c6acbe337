import type { Sample } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND } from '../../../domain/time.js';
import { inTimeOrder, type SignalLog, scanMany } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { type EndedDrive, endedDrives } from './inputs.js';

/** Anything older raises no alert. */
export const NEWS: Micros = HOUR;
/** A stamp further ahead must not move a cursor past the signals that follow. */
export const CLOCK_SKEW: Micros = 10 * SECOND;

/** By vehicle: the last hour in full, and before it only each field's last value. */
export async function readNews(
  log: SignalLog,
  reads: { vehicleId: number; fields: string[]; from: Micros }[],
  now: Micros,
): Promise<Map<number, Sample[]>> {
  const horizon = now - NEWS;
  const wanted = reads.filter(({ fields }) => fields.length > 0);
  const old = await log.readMany(
    wanted.filter(({ from }) => from < horizon).map((read) => ({ ...read, to: horizon })),
    { newestFirst: true, limitPerField: 1, withoutImports: true },
  );
  const news = new Map(old.map(({ vehicleId, found }) => [vehicleId, inTimeOrder(found)]));
  const recent = wanted.map((read) => ({
    ...read,
    from: Math.max(read.from, horizon),
    to: now + CLOCK_SKEW,
  }));
  for (const { vehicleId, pages } of await scanMany(log, recent, { withoutImports: true }))
    for await (const { samples } of pages) news.set(vehicleId, (news.get(vehicleId) ?? []).concat(samples));
  return news;
}

/** The last hour's drives that the cars reported themselves, and no import brought. */
export async function reportedDrives(
  { db, signalLog }: Needs<'db' | 'signalLog'>,
  vehicleIds: number[],
  now: Micros,
): Promise<{ vehicleId: number; drive: EndedDrive }[]> {
  if (vehicleIds.length === 0) return [];
  const fields = ['Gear', 'VehicleSpeed', 'Location', 'Odometer'];
  const ended = await endedDrives(db, vehicleIds, now - NEWS, now + CLOCK_SKEW);
  const reads = ended.map((one) => ({ ...one, fields, from: one.drive.start, to: one.drive.end + 1 }));
  const answers = await signalLog.readMany(reads, { limitPerField: 1, withoutImports: true });
  return answers.filter(({ found }) => found.size > 0);
}

import { defineError } from '../../../domain/errors.js';
import { DAY, formatTimestamp } from '../../../domain/time.js';
import type { RowOf, Where } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { DriveEntity, DriveLinkEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { drive } from '../resources.js';
import { redact } from './redact.js';
import type { NewDriveLink, SharedDrive } from './schema.js';

export type LinkNeeds = Needs<'db' | 'clock' | 'signalLog' | 'directory' | 'settings'>;

const noSuchLink = defineError(
  'drive_link_not_found',
  404,
  'No such link. It may have expired or been revoked.',
);
const stillDriving = defineError('drive_in_progress', 409, 'A drive can be shared once it has ended.');

export async function createLink(
  { db, clock, signalLog, settings }: LinkNeeds,
  userId: number,
  { drive_id, expires_in_days }: { drive_id: number; expires_in_days: number },
): Promise<NewDriveLink> {
  const found = (await db.em().findOne(DriveEntity, { id: drive_id })) ?? drive.missing();
  if (found.ended_at === null) throw stillDriving();
  const payload = await redact(db, signalLog, found, await settings.timezoneOf(userId));
  // A pass may have removed it meanwhile.
  if ((await db.em().count(DriveEntity, { id: drive_id })) === 0) drive.missing();
  const token = newToken('vts_');
  const now = clock.now();
  const link = await db.insert(DriveLinkEntity, {
    vehicle_id: found.vehicle_id,
    drive_id,
    created_by: userId,
    token_hash: hashToken(token),
    created_at: formatTimestamp(now),
    expires_at: formatTimestamp(now + expires_in_days * DAY),
    payload,
  });
  return { ...link, token, path: `/api/v1/share/${token}` };
}

export async function revokeLink(
  { db, directory }: LinkNeeds,
  caller: Caller,
  where: Where<RowOf<typeof DriveLinkEntity>>,
): Promise<{ message: string }> {
  const link = await db.em().findOne(DriveLinkEntity, where);
  if (!link || !(await directory.may(caller, link.vehicle_id, 'viewer'))) throw noSuchLink();
  if (link.created_by !== caller.userId) await directory.assertMay(caller, link.vehicle_id, 'owner');
  await db.em().nativeDelete(DriveLinkEntity, link.id);
  return { message: 'The link is revoked.' };
}

export async function openLink({ db, clock, directory }: LinkNeeds, token: string): Promise<SharedDrive> {
  const expires_at = { $gt: formatTimestamp(clock.now()) };
  const link = await db.em().findOne(DriveLinkEntity, { token_hash: hashToken(token), expires_at });
  const maker = link && (await directory.callerFor(link.created_by));
  if (!link || !maker || !(await directory.may(maker, link.vehicle_id, 'driver'))) throw noSuchLink();
  return link.payload;
}

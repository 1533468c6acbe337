import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { DAY, formatTimestamp } from '../../../domain/time.js';
import type { RowOf, Where } from '../../../platform/database/index.js';
import {
  type Caller,
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  Message,
  type Procedures,
  period,
  procedureWith,
  within,
} from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { DriveEntity, DriveLinkEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { drive } from '../resources.js';
import { redact } from './redact.js';
import { DriveLink, NewDriveLink, SharedDrive } from './schema.js';

const procedure = procedureWith({ tag: 'Drives' });
const driven = { ...drive, level: 'driver' } as const;
const NEWEST = listOrder('drive links', { id: 'int desc' });
const ByToken = z.object({ token: z.string().max(200) });

type LinkNeeds = Needs<'db' | 'clock' | 'signalLog' | 'directory' | 'settings'>;

const noSuchLink = defineError(
  'drive_link_not_found',
  404,
  'No such link. It may have expired or been revoked.',
);
const stillDriving = defineError('drive_in_progress', 409, 'A drive can be shared once it has ended.');

async function revokeLink(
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

export const driveLinksRouter = (needs: LinkNeeds): Procedures => ({
  create: procedure({
    summary: 'Make a link to a drive that needs no login',
    route: 'POST /drives/{drive_id}/share',
    status: 201,
    errors: [409],
    access: can.write(driven),
  })
    .input(z.object({ drive_id: Id, expires_in_days: z.int32().min(1).max(365).default(30) }))
    .output(NewDriveLink)
    .mutation(async ({ ctx: { caller }, input: { drive_id, expires_in_days } }) => {
      const { db, clock, signalLog, settings } = needs;
      const found = (await db.em().findOne(DriveEntity, { id: drive_id })) ?? drive.missing();
      if (found.ended_at === null) throw stillDriving();
      const payload = await redact(db, signalLog, found, await settings.timezoneOf(caller.userId));
      // A pass may have removed it meanwhile.
      if ((await db.em().count(DriveEntity, { id: drive_id })) === 0) drive.missing();
      const token = newToken('vts_');
      const now = clock.now();
      const link = await db.insert(DriveLinkEntity, {
        vehicle_id: found.vehicle_id,
        drive_id,
        created_by: caller.userId,
        token_hash: hashToken(token),
        created_at: formatTimestamp(now),
        expires_at: formatTimestamp(now + expires_in_days * DAY),
        payload,
      });
      return { ...link, token, path: `/api/v1/share/${token}` };
    }),

  list: procedure({
    summary: "List a drive's links, newest first",
    route: 'GET /drives/{drive_id}/shares',
    paged: true,
    access: can.read(driven),
    relations: [{ on: 'Drive', field: 'links', args: { drive_id: 'id' } }],
  })
    .input(z.object({ drive_id: Id, ...cursorPaging(), ...period }))
    .output(z.array(DriveLink))
    .query(({ ctx, input: { drive_id, ...page } }) =>
      findPage(ctx, NEWEST, page, {
        db: needs.db,
        entity: DriveLinkEntity,
        where: { drive_id, created_at: within(page) },
        exclude: ['payload'],
      }),
    ),

  revoke: procedure({
    summary: 'Revoke a link by its token',
    route: 'DELETE /shares/{token}',
    errors: [404],
    access: can.write(),
  })
    .input(ByToken)
    .output(Message)
    .mutation(({ ctx, input }) => revokeLink(needs, ctx.caller, { token_hash: hashToken(input.token) })),

  revokeById: procedure({
    summary: 'Revoke a link by its id',
    route: 'DELETE /drives/{drive_id}/shares/{share_id}',
    access: can.write(driven),
  })
    .input(z.object({ drive_id: Id, share_id: Id }))
    .output(Message)
    .mutation(({ ctx, input: { share_id: id, drive_id } }) =>
      revokeLink(needs, ctx.caller, { id, drive_id }),
    ),

  open: procedure({
    summary: 'Read a shared drive',
    route: 'GET /share/{token}',
    errors: [404],
    access: can.anyone('read'),
  })
    .input(ByToken)
    .output(
      z
        .object({ payload_version: z.int32(), drive: SharedDrive })
        .meta({ id: 'SharedDrivePayload', description: 'What a public link to a drive gives' }),
    )
    .query(async ({ input: { token } }) => {
      const { db, clock, directory } = needs;
      const expires_at = { $gt: formatTimestamp(clock.now()) };
      const link = await db.em().findOne(DriveLinkEntity, { token_hash: hashToken(token), expires_at });
      const maker = link && (await directory.callerFor(link.created_by));
      if (!link || !maker || !(await directory.may(maker, link.vehicle_id, 'driver'))) throw noSuchLink();
      return { payload_version: 1, drive: link.payload };
    }),
});

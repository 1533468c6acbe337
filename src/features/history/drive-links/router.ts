import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { DAY, formatTimestamp } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  paging,
  procedure,
  router,
} from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { drive } from '../drives/router.js';
import { redact } from './redact.js';
import { DriveLink, NewDriveLink, SharedDrive } from './schema.js';

const noSuchLink = defineError(
  'drive_link_not_found',
  404,
  'No such link. It may have expired or been revoked.',
);
const stillDriving = defineError('drive_in_progress', 409, 'A drive can be shared once it has ended.');

const tag = 'Drives';
const driven = { ...drive, level: 'driver' } as const;
const ByToken = z.object({ token: z.string().max(200) });
const COLUMNS = 'id, drive_id, created_by, created_at, expires_at';

type StoredLink = DriveLink & { vehicle_id: number };

async function revoke(
  { services, caller }: CallContext,
  link: StoredLink | undefined,
): Promise<{ message: string }> {
  if (!link || !(await services.directory.may(caller, link.vehicle_id, 'viewer'))) throw noSuchLink();
  if (link.created_by !== caller.userId) await services.directory.assertMay(caller, link.vehicle_id, 'owner');
  await services.db.query('delete from drive_links where id = $1', [link.id]);
  return { message: 'The link is revoked.' };
}

export const driveLinksRouter = router({
  create: procedure({
    tag,
    summary: 'Make a link to a drive that needs no login',
    route: 'POST /drives/{drive_id}/share',
    status: 201,
    errors: [409],
    access: can.write(driven),
  })
    .input(z.object({ drive_id: Id, expires_in_days: z.int32().min(1).max(365).default(30) }))
    .output(NewDriveLink)
    .mutation(async ({ ctx, input }) => {
      const { services, caller } = ctx;
      const found = (await ctx.services.drives.get(ctx, input.drive_id)) ?? drive.missing();
      if (found.ended_at === null) throw stillDriving();
      const payload = await redact(services, found, (await services.settings.of(caller.userId)).timezone);
      const token = newToken('vts_');
      const now = services.clock.now();
      const [link] = await services.db.query<DriveLink>(
        `insert into drive_links (vehicle_id, drive_id, created_by, token_hash, created_at, expires_at, payload)
         select vehicle_id, id, $2, $3, $4, $5, $6::text::jsonb from drives where id = $1 returning ${COLUMNS}`,
        [
          found.id,
          caller.userId,
          hashToken(token),
          formatTimestamp(now),
          formatTimestamp(now + input.expires_in_days * DAY),
          JSON.stringify(payload),
        ],
      );
      return { ...(link ?? drive.missing()), token, path: `/api/v1/share/${token}` };
    }),

  list: procedure({
    tag,
    summary: "List a drive's links, newest first",
    route: 'GET /drives/{drive_id}/shares',
    access: can.read(driven),
    relations: [{ on: 'Drive', field: 'links', args: { drive_id: 'id' } }],
  })
    .input(z.object({ drive_id: Id, ...paging() }))
    .output(z.array(DriveLink))
    .query(({ ctx, input }) =>
      ctx.services.db.query<DriveLink>(
        `select ${COLUMNS} from drive_links where drive_id = $1 order by id desc limit $2 offset $3`,
        [input.drive_id, input.limit, input.offset],
      ),
    ),

  revoke: procedure({
    tag,
    summary: 'Revoke a link by its token',
    route: 'DELETE /shares/{token}',
    errors: [404],
    access: can.write(),
  })
    .input(ByToken)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const [link] = await ctx.services.db.query<StoredLink>(
        `select ${COLUMNS}, vehicle_id from drive_links where token_hash = $1`,
        [hashToken(input.token)],
      );
      return revoke(ctx, link);
    }),

  revokeById: procedure({
    tag,
    summary: 'Revoke a link by its id',
    route: 'DELETE /drives/{drive_id}/shares/{share_id}',
    access: can.write(driven),
  })
    .input(z.object({ drive_id: Id, share_id: Id }))
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const [link] = await ctx.services.db.query<StoredLink>(
        `select ${COLUMNS}, vehicle_id from drive_links where id = $1 and drive_id = $2`,
        [input.share_id, input.drive_id],
      );
      return revoke(ctx, link);
    }),

  open: procedure({
    tag,
    summary: 'Read a shared drive',
    route: 'GET /share/{token}',
    errors: [404],
    access: can.anyone('read'),
  })
    .input(ByToken)
    .output(z.object({ payload_version: z.int32(), drive: SharedDrive }).meta({ id: 'SharedDrivePayload' }))
    .query(async ({ ctx, input }) => {
      const { db, clock, directory } = ctx.services;
      const [link] = await db.query<StoredLink & { payload: SharedDrive }>(
        'select * from drive_links where token_hash = $1 and expires_at > $2',
        [hashToken(input.token), formatTimestamp(clock.now())],
      );
      const maker = link && (await directory.callerFor(link.created_by));
      if (!link || !maker || !(await directory.may(maker, link.vehicle_id, 'driver'))) throw noSuchLink();
      return { payload_version: 1, drive: link.payload };
    }),
});

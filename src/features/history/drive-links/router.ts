import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  paging,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { hashToken } from '../../../platform/tokens.js';
import { DriveLinkEntity } from '../entities.js';
import { drive } from '../resources.js';
import { createLink, type LinkNeeds, openLink, revokeLink } from './links.js';
import { DriveLink, NewDriveLink, SharedDrive } from './schema.js';

const procedure = procedureWith({ tag: 'Drives' });
const driven = { ...drive, level: 'driver' } as const;
const ByToken = z.object({ token: z.string().max(200) });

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
    .mutation(({ ctx, input }) => createLink(needs, ctx.caller.userId, input)),

  list: procedure({
    summary: "List a drive's links, newest first",
    route: 'GET /drives/{drive_id}/shares',
    access: can.read(driven),
    relations: [{ on: 'Drive', field: 'links', args: { drive_id: 'id' } }],
  })
    .input(z.object({ drive_id: Id, ...paging() }))
    .output(z.array(DriveLink))
    .query(({ input: { drive_id, ...page } }) =>
      needs.db
        .em()
        .find(DriveLinkEntity, { drive_id }, { ...page, orderBy: { id: 'desc' }, exclude: ['payload'] }),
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
    .output(z.object({ payload_version: z.int32(), drive: SharedDrive }).meta({ id: 'SharedDrivePayload' }))
    .query(async ({ input }) => ({ payload_version: 1, drive: await openLink(needs, input.token) })),
});

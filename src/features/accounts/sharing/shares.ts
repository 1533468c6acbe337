import { z } from 'zod';
import { badRequest, defineError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  procedure,
  router,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { group, vehicle } from '../access/resources.js';
import { Subject } from '../users/schema.js';

const listing = { tag: 'Sharing', needsIdentity: true } as const;
const changing = { ...listing, credential: true as const, audited: ['subject', 'level', 'share_id'] };
const shareNotFound = defineError('share_not_found', 404, 'No such share.');

const ShareLevel = z
  .enum(['viewer', 'driver'])
  .describe('A driver may also send commands')
  .meta({ id: 'ShareLevel' });
const Grant = z.object({ subject: Subject, level: ShareLevel.default('viewer') });

const Share = z
  .object({
    id: Id,
    vehicle_id: Id.nullable(),
    group_id: Id.nullable(),
    subject: z.string(),
    level: ShareLevel,
    created_at: Timestamp,
  })
  .meta({ id: 'Share' });
type Share = z.infer<typeof Share>;

type Target = 'vehicle_id' | 'group_id';

function list({ services }: CallContext, target: Target, id: number): Promise<Share[]> {
  return services.db.query(
    `select shares.*, subject from shares join users on users.id = user_id where ${target} = $1 order by shares.id`,
    [id],
  );
}

async function grant(
  ctx: CallContext,
  target: Target,
  id: number,
  { subject, level }: z.infer<typeof Grant>,
): Promise<Share> {
  const { db, bus, clock, directory } = ctx.services;
  if (subject === ctx.caller.subject) throw badRequest('subject: You cannot share with yourself.');
  const user = await directory.users.ensure(subject);
  const [share] = (await db.query(
    `insert into shares (${target}, user_id, level, created_at) values ($1, $2, $3, $4)
     on conflict (${target}, user_id) do update set level = excluded.level returning *`,
    [id, user.id, level, formatTimestamp(clock.now())],
  )) as [Share];
  bus.publish(accessChanged);
  return { ...share, subject };
}

async function withdraw(
  { services }: CallContext,
  target: Target,
  id: number,
  shareId: number,
): Promise<{ message: string }> {
  const gone = await services.db.query(`delete from shares where id = $1 and ${target} = $2 returning id`, [
    shareId,
    id,
  ]);
  if (gone.length === 0) throw shareNotFound();
  services.bus.publish(accessChanged);
  return { message: 'The share was withdrawn.' };
}

export const sharesRouter = router({
  ofVehicle: procedure({
    ...listing,
    summary: 'List who a vehicle is shared with',
    route: 'GET /vehicles/{vehicle_id}/shares',
    access: can.read({ ...vehicle, level: 'owner' }),
  })
    .input(z.object({ vehicle_id: Id }))
    .output(z.array(Share))
    .query(({ ctx, input }) => list(ctx, 'vehicle_id', input.vehicle_id)),

  shareVehicle: procedure({
    ...changing,
    summary: 'Share a vehicle, or change the level of a share',
    route: 'POST /vehicles/{vehicle_id}/shares',
    destructive: true,
    status: 201,
    access: can.write(vehicle),
  })
    .input(Grant.extend({ vehicle_id: Id }))
    .output(Share)
    .mutation(({ ctx, input }) => grant(ctx, 'vehicle_id', input.vehicle_id, input)),

  withdrawVehicle: procedure({
    ...changing,
    summary: 'Withdraw the share of a vehicle',
    route: 'DELETE /vehicles/{vehicle_id}/shares/{share_id}',
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id, share_id: Id }))
    .output(Message)
    .mutation(({ ctx, input }) => withdraw(ctx, 'vehicle_id', input.vehicle_id, input.share_id)),

  ofGroup: procedure({
    ...listing,
    summary: 'List who a group is shared with',
    route: 'GET /groups/{group_id}/shares',
    access: can.read({ ...group, level: 'owner' }),
  })
    .input(z.object({ group_id: Id }))
    .output(z.array(Share))
    .query(({ ctx, input }) => list(ctx, 'group_id', input.group_id)),

  shareGroup: procedure({
    ...changing,
    summary: 'Share every vehicle that is, or will be, in a group',
    route: 'POST /groups/{group_id}/shares',
    destructive: true,
    status: 201,
    access: can.write(group),
  })
    .input(Grant.extend({ group_id: Id }))
    .output(Share)
    .mutation(({ ctx, input }) => grant(ctx, 'group_id', input.group_id, input)),

  withdrawGroup: procedure({
    ...changing,
    summary: 'Withdraw the share of a group',
    route: 'DELETE /groups/{group_id}/shares/{share_id}',
    access: can.write(group),
  })
    .input(z.object({ group_id: Id, share_id: Id }))
    .output(Message)
    .mutation(({ ctx, input }) => withdraw(ctx, 'group_id', input.group_id, input.share_id)),
});

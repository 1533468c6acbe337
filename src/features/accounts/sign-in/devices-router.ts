import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import { can, Id, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { SessionEntity } from '../entities.js';
import type { SignInNeeds } from './router.js';
import { Device, device } from './schema.js';

const procedure = procedureWith({ tag: 'Sign-in', needsIdentity: true, credential: true });

export const devicesRouter = ({ db, clock, sessions }: SignInNeeds): Procedures => ({
  list: procedure({
    summary: 'List your signed-in devices',
    route: 'GET /auth/devices',
    access: can.manageAccount('read'),
  })
    .output(z.array(Device))
    .query(async ({ ctx: { caller } }) => {
      const own = { owner_id: caller.userId, expires_at: { $gt: formatTimestamp(clock.now()) } };
      const rows = await db.em().find(SessionEntity, own, { orderBy: { last_seen_at: 'desc', id: 'desc' } });
      return rows.map((row) => ({ ...row, current: row.id === caller.sessionId }));
    }),

  end: procedure({
    summary: 'Sign a device out',
    route: 'DELETE /auth/devices/{device_id}',
    access: can.manageAccount('write', device),
  })
    .input(z.object({ device_id: Id }))
    .output(Message)
    .mutation(async ({ input }) => {
      await sessions.end(db, { id: input.device_id });
      return { message: 'The device was signed out.' };
    }),
});

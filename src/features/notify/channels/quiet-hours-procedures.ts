import { badRequest } from '../../../domain/errors.js';
import { can, procedure } from '../../../platform/procedure/index.js';
import { quietHoursOf } from './quiet-hours.js';
import { QuietHours, QuietHoursInput } from './schema.js';

const tag = 'Notifications';

export const quietHoursProcedures = {
  quietHours: procedure({
    tag,
    summary: 'Get your quiet hours',
    route: 'GET /notifications/quiet-hours',
    access: can.read(),
  })
    .output(QuietHours)
    .query(({ ctx }) => quietHoursOf(ctx.services, ctx.caller.userId)),

  setQuietHours: procedure({
    tag,
    summary: 'Set your quiet hours',
    description: 'Between these times in your zone, all but critical messages wait.',
    route: 'PUT /notifications/quiet-hours',
    access: can.write(),
  })
    .input(QuietHoursInput)
    .output(QuietHours)
    .mutation(async ({ ctx: { services, caller }, input: { enabled, start, end } }) => {
      if (start === end) throw badRequest('end: Expected a time other than start.');
      await services.db.query(
        `insert into quiet_hours (owner_id, enabled, starts, ends) values ($1, $2, $3, $4)
         on conflict (owner_id) do update set enabled = $2, starts = $3, ends = $4`,
        [caller.userId, enabled, start, end],
      );
      return quietHoursOf(services, caller.userId);
    }),
};

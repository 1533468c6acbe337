import { z } from 'zod';
import { type CallContext, can, Id, procedure, router } from '../../../platform/procedure/index.js';
import { dateRange, FLEET, fleetFilter, resolveDates } from '../../accounts/index.js';
import { DriveTag, logbookFilter, Purpose, selectDrives } from '../drives/filters.js';
import { drive } from '../drives/router.js';
import { Drive } from '../timeline/schema.js';
import { type Entry, LogbookPeriod, LogbookTotal, totalsOf } from './totals.js';

const tag = 'Drives';
const access = can.write({ ...drive, level: 'driver' });

const Annotation = z.object({
  drive_id: Id,
  notes: z
    .string()
    .max(10_000)
    .refine((text) => !text.includes('\0'), 'Expected no NUL character')
    .nullish(),
  tags: z.array(DriveTag).max(50).nullish(),
  purpose: Purpose.nullish(),
});

async function annotate(
  ctx: CallContext,
  { drive_id, notes, tags, purpose }: z.infer<typeof Annotation>,
): Promise<Drive> {
  const [updated] = await ctx.services.db.query<Drive>(
    `update drives set notes = case when $2 then $3 else notes end, tags = coalesce($4::text[], tags),
       purpose = case when $5 then $6 else purpose end
     where id = $1 returning *`,
    [
      drive_id,
      notes !== undefined,
      notes || null,
      tags === undefined ? null : [...new Set(tags)],
      purpose !== undefined,
      purpose ?? null,
    ],
  );
  return updated ?? drive.missing();
}

export const logbookRouter = router({
  replace: procedure({
    tag,
    summary: "Replace a drive's notes, tags and purpose",
    description: 'A field that is left out is cleared.',
    route: 'PUT /drives/{drive_id}',
    access,
  })
    .input(Annotation)
    .output(Drive)
    .mutation(({ ctx, input: { drive_id, notes = null, tags = null, purpose = null } }) =>
      annotate(ctx, { drive_id, notes, tags, purpose }),
    ),

  update: procedure({
    tag,
    summary: "Change a drive's notes, tags or purpose",
    description: 'A field that is left out stays; null clears it.',
    route: 'PATCH /drives/{drive_id}',
    access,
  })
    .input(Annotation)
    .output(Drive)
    .mutation(({ ctx, input }) => annotate(ctx, input)),

  totals: procedure({
    tag,
    summary: 'Total the drives by period and purpose, newest first',
    route: 'GET /logbook/totals',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'logbook_totals', args: { vehicle_id: 'id' } }],
  })
    .input(
      z.object({ ...fleetFilter, ...dateRange, ...logbookFilter, period: LogbookPeriod.default('month') }),
    )
    .output(z.array(LogbookTotal))
    .query(async ({ ctx, input }) => {
      const { zone, ...bounds } = await resolveDates(ctx.services.settings, ctx.caller, input);
      const { where, params } = selectDrives(ctx, { ...input, ...bounds });
      const entries = await ctx.services.db.query<Entry>(
        `select started_at, purpose, duration_s, distance_m, energy_used_wh from drives
         where ${where} order by started_at desc`,
        params,
      );
      return totalsOf(entries, input.period, zone);
    }),
});

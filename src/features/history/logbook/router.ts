import { z } from 'zod';
import { can, type Procedures, procedureWith, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { dateRange, FLEET, fleetFilter, resolveDates } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { driveFilter } from '../records/selection.js';
import { drive } from '../resources.js';
import { Drive } from '../timeline/schema.js';
import { annotate, annotateAll, logbookTotals } from './logbook.js';
import { Annotation, Annotations, LogbookPeriod, LogbookTotal, logbookFilter } from './schema.js';

const procedure = procedureWith({ tag: 'Drives' });
const access = can.write({ ...drive, level: 'driver' });

export const logbookRouter = ({ db, settings }: Needs<'db' | 'settings'>): Procedures => ({
  replace: procedure({
    summary: "Replace a drive's notes, tags and purpose",
    description: 'A field that is left out is cleared, but for the driver.',
    route: 'PUT /drives/{drive_id}',
    access,
  })
    .input(Annotation)
    .output(Drive)
    .mutation(({ input: { drive_id, notes = null, tags = null, purpose = null, driver } }) =>
      annotate(db, { drive_id, notes, tags, purpose, driver }),
    ),

  update: procedure({
    summary: "Change a drive's notes, tags, purpose or driver",
    description: 'A field that is left out stays; null clears it.',
    route: 'PATCH /drives/{drive_id}',
    access,
  })
    .input(Annotation)
    .output(Drive)
    .mutation(({ input }) => annotate(db, input)),

  updateMany: procedure({
    summary: 'Change the notes, tags, purpose or driver of many drives',
    description: 'A field that is left out stays; null clears it. Either all of the drives change, or none.',
    route: 'PATCH /drives',
    access: can.write({ ...drive, param: 'drive_ids', level: 'driver' }),
  })
    .input(Annotations)
    .output(z.array(Drive))
    .mutation(({ input }) => annotateAll(db, input)),

  totals: procedure({
    summary: 'Total the drives by period and purpose, newest first',
    route: 'GET /logbook/totals',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'logbook_totals', args: { vehicle_id: 'id' } }],
  })
    .input(
      z.object({
        ...fleetFilter,
        ...dateRange,
        ...logbookFilter,
        q: driveFilter.q,
        period: LogbookPeriod.default('month'),
      }),
    )
    .output(z.array(LogbookTotal))
    .query(async ({ ctx, input }) => {
      const dates = await resolveDates(settings, ctx.caller, input);
      return logbookTotals(db, visibleVehicleIds(ctx.caller, input.vehicle_id), { ...input, ...dates });
    }),
});

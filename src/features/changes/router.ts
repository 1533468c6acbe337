import { z } from 'zod';
import { can, type Procedures, paging, procedureWith } from '../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../accounts/index.js';
import type { Changes } from './changes.js';
import { ChangePage, RecordType } from './schema.js';

const procedure = procedureWith({ tag: 'Changes' });

export const changesRouter = (changes: Changes): Procedures => ({
  list: procedure({
    summary: 'List what has changed, oldest first',
    description:
      'Without `after` it gives every record, and so a first full copy. Keep `next`, and ask again with the same filters.',
    route: 'GET /changes',
    errors: [410],
    access: can.read(...FLEET),
  })
    .input(
      z.object({
        after: z.string().optional().describe('A cursor, or `now` for only what changes from now on'),
        limit: paging(100).limit,
        types: z.array(RecordType).min(1).optional().describe('Without it, all but `state`'),
        ...fleetFilter,
      }),
    )
    .output(ChangePage)
    .query(({ ctx, input: { after, limit, types, vehicle_id } }) =>
      changes.read(ctx.caller, {
        after: after || undefined,
        limit,
        types,
        vehicleIds: vehicle_id ? [vehicle_id] : undefined,
      }),
    ),
});

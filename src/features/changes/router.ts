import { z } from 'zod';
import { can, type Procedures, paging, procedureWith, resumption } from '../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../accounts/index.js';
import type { Changes } from './changes.js';
import type { FollowQuery } from './follower.js';
import { ChangePage, RecordChange, RecordType } from './schema.js';
import { streamChanges } from './stream.js';

const procedure = procedureWith({ tag: 'Changes' });

const filters = {
  types: z.array(RecordType).min(1).optional().describe('Without it, all but `state`'),
  ...fleetFilter,
};

function queryOf(input: { after?: string; types?: RecordType[]; vehicle_id?: number }): FollowQuery {
  const { after, types, vehicle_id } = input;
  return { after: after || undefined, types, vehicleIds: vehicle_id ? [vehicle_id] : undefined };
}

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
        ...filters,
      }),
    )
    .output(ChangePage)
    .query(({ ctx, input }) => changes.read(ctx.caller, { ...queryOf(input), limit: input.limit })),

  stream: procedure({
    summary: 'Follow what changes, as it happens',
    description: 'Gives what `GET /changes` would, with the same cursors, and then stays open.',
    route: 'GET /changes/stream',
    errors: [410],
    access: can.read(...FLEET),
    graphql: 'changes',
    event: RecordChange,
    tracked: 'always',
    outlastsLoss: true,
  })
    .input(z.object({ ...resumption, ...filters }))
    .subscription(({ ctx, input, signal }) => streamChanges(changes, ctx.caller, queryOf(input), signal)),
});

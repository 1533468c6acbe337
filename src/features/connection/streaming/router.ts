import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import {
  type CallContext,
  can,
  JsonValue,
  Message,
  procedure,
  router,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, group, vehicle } from '../../accounts/index.js';
import { devtool } from '../partner/schema.js';
import { DEFAULT_FIELDS, estimateCost } from './fields.js';
import { Estimate, FieldChoice, StreamStatus } from './schema.js';

const tag = 'Streaming';
const errors = [401, 409, 502, 503];
const Target = z.object(fleetFilter);

function targetOf({ vehicle_id, group_id }: z.infer<typeof Target>): { id: number; isGroup: boolean } {
  const id = vehicle_id ?? group_id;
  if (!id || (vehicle_id && group_id)) throw badRequest('Give either vehicle_id or group_id.');
  return { id, isGroup: !vehicle_id };
}

/** An API key may be limited to some of the group's vehicles. */
async function assertOwnsMembers(
  { services: { directory }, caller }: CallContext,
  groupId: number,
): Promise<void> {
  for (const id of await directory.membersOf(groupId)) await directory.assertMay(caller, id, 'owner');
}

export const streamingRouter = router({
  defaults: procedure({
    tag,
    summary: 'Show the fields that are streamed by default, and their cost',
    ...devtool('GET', 'fleet-telemetry-defaults'),
    access: can.read(),
  })
    .output(z.object({ fields: JsonValue, estimate: Estimate }).meta({ id: 'StreamDefaults' }))
    .query(() => ({ fields: DEFAULT_FIELDS, estimate: estimateCost(DEFAULT_FIELDS) })),

  list: procedure({
    tag,
    summary: "List each vehicle's telemetry configuration",
    description: 'With `vehicle_id`, Tesla is asked now. Otherwise the states are those of the hourly check.',
    ...devtool('GET', 'fleet-telemetry-config'),
    access: can.read(...FLEET),
  })
    .input(Target)
    .output(z.array(StreamStatus))
    .query(async ({ ctx: { services, caller }, input }) => {
      const ids = visibleVehicleIds(caller, input.vehicle_id);
      if (input.vehicle_id) await services.streaming.check(ids);
      return services.streaming.statuses(ids);
    }),

  subscribe: procedure({
    tag,
    summary: 'Tell a vehicle, or every member of a group, to stream',
    description: 'Read each `state`: Tesla skips a car that cannot stream, and that is no HTTP error.',
    ...devtool('POST', 'fleet-telemetry-subscribe', 'fleet-telemetry-config'),
    errors,
    access: can.write(vehicle, group),
  })
    .input(
      Target.extend({
        fields: z.array(FieldChoice).min(1).max(500).optional().describe('In place of the defaults'),
      }),
    )
    .output(z.array(StreamStatus))
    .mutation(async ({ ctx, input }) => {
      const { streaming, directory } = ctx.services;
      const { id, isGroup } = targetOf(input);
      const plan = {
        fields: input.fields && Object.fromEntries(input.fields.map(({ field, ...rule }) => [field, rule])),
      };
      if (!isGroup) {
        await streaming.configureVehicle(id, plan);
        return streaming.statuses([id]);
      }
      await assertOwnsMembers(ctx, id);
      await streaming.configureGroup(id, ctx.caller.userId, plan);
      return streaming.statuses(await directory.membersOf(id));
    }),

  delete: procedure({
    tag,
    summary: 'Delete the telemetry configuration of a vehicle or a group',
    ...devtool('DELETE', 'fleet-telemetry-config'),
    errors,
    access: can.write(vehicle, group),
  })
    .input(Target)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const { services } = ctx;
      const { id, isGroup } = targetOf(input);
      if (isGroup) {
        await assertOwnsMembers(ctx, id);
        if (!(await services.streaming.removeGroup(id)))
          return { message: 'Tesla has not taken every deletion yet. Voltrail keeps trying.' };
      } else await services.streaming.removeVehicle(id);
      return { message: 'The telemetry configuration was deleted.' };
    }),
});

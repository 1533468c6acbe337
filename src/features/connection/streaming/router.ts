import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import {
  type Caller,
  can,
  JsonValue,
  Message,
  type Procedures,
  procedureWith,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, group, vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { devtool } from '../partner/schema.js';
import { DEFAULT_FIELDS, estimateCost, presets } from './fields.js';
import { Estimate, StreamPreset, StreamStatus, Subscription } from './schema.js';
import type { Streaming } from './streaming.js';

const procedure = procedureWith({ tag: 'Streaming' });
const errors = [401, 409, 502, 503];
const Target = z.object(fleetFilter);

type SubscriptionNeeds = Needs<'directory'> & { streaming: Streaming };

async function targetOf(
  { directory }: SubscriptionNeeds,
  caller: Caller,
  { vehicle_id, group_id }: Subscription,
): Promise<{ id: number; isGroup: boolean }> {
  const id = vehicle_id ?? group_id;
  if (!id || (vehicle_id && group_id)) throw badRequest('Give either vehicle_id or group_id.');
  // An API key may be limited to some of the group's vehicles.
  if (group_id)
    for (const member of await directory.membersOf(id)) await directory.assertMay(caller, member, 'owner');
  return { id, isGroup: !vehicle_id };
}

export const streamingRouter = (needs: SubscriptionNeeds): Procedures => ({
  defaults: procedure({
    summary: 'Show the fields that are streamed by default, and their cost',
    ...devtool('GET', 'fleet-telemetry-defaults'),
    access: can.read(),
  })
    .output(
      z.object({ fields: JsonValue, estimate: Estimate, presets: z.array(StreamPreset) }).meta({
        id: 'StreamDefaults',
        description: 'The fields that cars are asked to stream by default, and the presets',
      }),
    )
    .query(() => ({
      fields: DEFAULT_FIELDS,
      estimate: estimateCost(DEFAULT_FIELDS),
      presets: presets().map(({ name, fields }) => ({
        name,
        fields: Object.entries(fields).map(([field, rule]) => ({ field, ...rule })),
        estimate: estimateCost(fields),
      })),
    })),

  list: procedure({
    summary: "List each vehicle's telemetry configuration",
    description: 'With `vehicle_id`, Tesla is asked now. Otherwise the states are those of the hourly check.',
    ...devtool('GET', 'fleet-telemetry-config'),
    access: can.read(...FLEET),
  })
    .input(
      Target.extend({ cached: z.boolean().optional().describe('Do not ask Tesla, even with `vehicle_id`') }),
    )
    .output(z.array(StreamStatus))
    .query(async ({ ctx: { caller }, input }) => {
      const ids = visibleVehicleIds(caller, input.vehicle_id);
      if (input.vehicle_id && !input.cached) await needs.streaming.check(ids);
      return needs.streaming.statuses(ids);
    }),

  subscribe: procedure({
    summary: 'Tell a vehicle, or every member of a group, to stream',
    description: 'Read each `state`: Tesla skips a car that cannot stream, and that is no HTTP error.',
    ...devtool('POST', 'fleet-telemetry-subscribe', 'fleet-telemetry-config'),
    errors,
    access: can.write(vehicle, group),
  })
    .input(Subscription)
    .output(z.array(StreamStatus))
    .mutation(async ({ ctx: { caller }, input: asked }) => {
      const { streaming, directory } = needs;
      const { id, isGroup } = await targetOf(needs, caller, asked);
      const rules = asked.fields?.map(({ field, ...rule }) => [field, rule]);
      const plan = rules ? { fields: Object.fromEntries(rules) } : {};
      await (isGroup
        ? streaming.configureGroup(id, caller.userId, plan)
        : streaming.configureVehicle(id, plan));
      return streaming.statuses(isGroup ? await directory.membersOf(id) : [id]);
    }),

  delete: procedure({
    summary: 'Delete the telemetry configuration of a vehicle or a group',
    ...devtool('DELETE', 'fleet-telemetry-config'),
    errors,
    access: can.write(vehicle, group),
  })
    .input(Target)
    .output(Message)
    .mutation(async ({ ctx: { caller }, input: asked }) => {
      const { id, isGroup } = await targetOf(needs, caller, asked);
      if (!isGroup) await needs.streaming.removeVehicle(id);
      else if (!(await needs.streaming.removeGroup(id)))
        return { message: 'Tesla has not taken every deletion yet. Voltrail keeps trying.' };
      return { message: 'The telemetry configuration was deleted.' };
    }),
});

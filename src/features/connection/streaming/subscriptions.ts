import { badRequest } from '../../../domain/errors.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import type { StreamStatus, Subscription } from './schema.js';
import type { Streaming } from './streaming.js';

export type SubscriptionNeeds = Needs<'directory'> & { streaming: Streaming };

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

export async function subscribe(
  needs: SubscriptionNeeds,
  caller: Caller,
  asked: Subscription,
): Promise<StreamStatus[]> {
  const { streaming, directory } = needs;
  const { id, isGroup } = await targetOf(needs, caller, asked);
  const rules = asked.fields?.map(({ field, ...rule }) => [field, rule]);
  const plan = rules ? { fields: Object.fromEntries(rules) } : {};
  await (isGroup ? streaming.configureGroup(id, caller.userId, plan) : streaming.configureVehicle(id, plan));
  return streaming.statuses(isGroup ? await directory.membersOf(id) : [id]);
}

/** Says how it went. */
export async function unsubscribe(
  needs: SubscriptionNeeds,
  caller: Caller,
  asked: Subscription,
): Promise<string> {
  const { id, isGroup } = await targetOf(needs, caller, asked);
  if (!isGroup) await needs.streaming.removeVehicle(id);
  else if (!(await needs.streaming.removeGroup(id)))
    return 'Tesla has not taken every deletion yet. Voltrail keeps trying.';
  return 'The telemetry configuration was deleted.';
}

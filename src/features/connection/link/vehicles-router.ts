import { z } from 'zod';
import { can, Id, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import type { Commands } from '../commands/commands.js';
import type { Poller } from '../polling/poller.js';
import { type SyncNeeds, syncVehicles } from './sync.js';

const procedure = procedureWith({ tag: 'Vehicles' });
const ByVehicle = z.object({ vehicle_id: Id });

export const linkedVehiclesRouter = (
  needs: SyncNeeds & { poller: Poller; commands: Commands },
): Procedures => ({
  sync: procedure({
    summary: 'Fetch the vehicles of your Tesla account',
    description:
      'The first user to sync a vehicle owns it, and a later one becomes a driver. Deleted vehicles come back.',
    route: 'POST /vehicles/sync',
    access: can.write(),
    scarce: true,
    errors: [401, 429, 502, 503],
  })
    .input(z.object({}))
    .output(
      z
        .object({ message: z.string(), count: z.int32() })
        .meta({ id: 'SyncResult', description: 'How many vehicles were found in the Tesla account' }),
    )
    .mutation(async ({ ctx }) => {
      const count = await syncVehicles(needs, ctx.caller.userId);
      return { message: `Synced ${count} ${count === 1 ? 'vehicle' : 'vehicles'}.`, count };
    }),

  state: procedure({
    summary: "Ask Tesla for a vehicle's state",
    description: "One billed data call, in Tesla's shape and units. It never wakes the car. `/live` is free.",
    route: 'GET /vehicles/{vehicle_id}/state',
    access: can.read(vehicle),
    scarce: true,
    errors: [401, 409, 429, 502, 503],
  })
    .input(ByVehicle)
    .output(z.record(z.string(), z.unknown()))
    .query(({ ctx, input }) => needs.poller.pollNow(input.vehicle_id, ctx.caller.userId)),

  wake: procedure({
    summary: 'Wake a vehicle',
    description: 'It answers at once. The car is usually online within a minute.',
    route: 'POST /vehicles/{vehicle_id}/wake',
    access: can.command(vehicle),
    errors: [401, 429, 502, 503],
  })
    .input(ByVehicle)
    .output(Message)
    .mutation(({ ctx: { caller }, input }) =>
      needs.commands.send({ caller, vehicleId: input.vehicle_id, command: 'wake', source: 'api' }),
    ),
});

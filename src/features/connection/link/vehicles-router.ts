import { z } from 'zod';
import { can, Id, Message, procedure, router } from '../../../platform/procedure/index.js';
import { vehicleAsleep } from '../../../tesla/index.js';
import { vehicle } from '../../accounts/index.js';
import { syncVehicles } from './sync.js';

const tag = 'Vehicles';
const ByVehicle = z.object({ vehicle_id: Id });

function withoutInvalid(data: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) => (value === '<invalid>' ? null : value));
}

export const linkedVehiclesRouter = router({
  sync: procedure({
    tag,
    summary: 'Fetch the vehicles of your Tesla account',
    description:
      'The first user to sync a vehicle owns it, and a later one becomes a driver. Deleted vehicles come back.',
    route: 'POST /vehicles/sync',
    access: can.write(),
    scarce: true,
    errors: [401, 429, 502, 503],
  })
    .input(z.object({}))
    .output(z.object({ message: z.string(), count: z.int32() }).meta({ id: 'SyncResult' }))
    .mutation(async ({ ctx }) => {
      const count = await syncVehicles(ctx.services, ctx.caller.userId);
      return { message: `Synced ${count} ${count === 1 ? 'vehicle' : 'vehicles'}.`, count };
    }),

  state: procedure({
    tag,
    summary: "Ask Tesla for a vehicle's state",
    description: "One billed data call, in Tesla's shape and units. It never wakes the car. `/live` is free.",
    route: 'GET /vehicles/{vehicle_id}/state',
    access: can.read(vehicle),
    scarce: true,
    errors: [401, 409, 429, 502, 503],
  })
    .input(ByVehicle)
    .output(z.record(z.string(), z.unknown()))
    .query(async ({ ctx: { services, caller }, input: { vehicle_id: id } }) => {
      const { tesla, registry, poller } = services;
      const vin = (await registry.vinOf(id)) ?? vehicle.missing();
      // Asking a sleeping car for data is billed, and asking whether it sleeps is not.
      const state = await tesla.vehicleState(id, { actorId: caller.userId });
      if (state === 'asleep' || state === 'offline')
        throw vehicleAsleep(`The vehicle is ${state}. Wake it first.`);
      const data = await tesla.vehicleData(id, { actorId: caller.userId });
      await poller.record(id, vin, data);
      return withoutInvalid(data);
    }),

  wake: procedure({
    tag,
    summary: 'Wake a vehicle',
    description: 'It answers at once. The car is usually online within a minute.',
    route: 'POST /vehicles/{vehicle_id}/wake',
    access: can.command(vehicle),
    errors: [401, 429, 502, 503],
  })
    .input(ByVehicle)
    .output(Message)
    .mutation(({ ctx: { services, caller }, input }) =>
      services.commands.send({ caller, vehicleId: input.vehicle_id, command: 'wake', source: 'api' }),
    ),
});

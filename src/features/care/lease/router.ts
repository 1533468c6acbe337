import { can, Message, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import type { CarNeeds } from '../car.js';
import { VehicleLeaseEntity } from '../entities.js';
import { ByVehicle, onVehicle } from '../schema.js';
import { changeLease, leaseOf, setLease } from './lease.js';
import { Lease, LeaseInput } from './schema.js';

const procedure = procedureWith({ tag: 'Care', access: can.write(vehicle) });

export const leaseRouter = (needs: CarNeeds): Procedures => ({
  get: procedure({
    summary: "Get a vehicle's lease with its forecast, or null",
    route: 'GET /vehicles/{vehicle_id}/lease',
    access: can.read(vehicle),
    graphql: 'lease',
    relations: onVehicle('lease'),
  })
    .input(ByVehicle)
    .output(Lease.nullable())
    .query(({ input }) => leaseOf(needs, input.vehicle_id)),

  set: procedure({ summary: "Set a vehicle's lease", route: 'PUT /vehicles/{vehicle_id}/lease' })
    .input(LeaseInput.extend(ByVehicle.shape))
    .output(Lease)
    .mutation(({ input }) => setLease(needs, input.vehicle_id, input)),

  update: procedure({
    summary: "Change a vehicle's lease",
    description: 'A field that is left out stays; null clears it.',
    route: 'PATCH /vehicles/{vehicle_id}/lease',
  })
    .input(LeaseInput.partial().extend(ByVehicle.shape))
    .output(Lease)
    .mutation(({ input }) => changeLease(needs, input.vehicle_id, input)),

  delete: procedure({ summary: "Delete a vehicle's lease", route: 'DELETE /vehicles/{vehicle_id}/lease' })
    .input(ByVehicle)
    .output(Message)
    .mutation(async ({ input: { vehicle_id } }) => {
      await needs.db.em().nativeDelete(VehicleLeaseEntity, { vehicle_id });
      return { message: 'The lease was deleted.' };
    }),
});

import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
  TimeInput,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { MountingEntity, TireSetEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { ByVehicle, onVehicle } from '../schema.js';
import { mounting, TireSet, TireSetInput, tireSet } from './schema.js';
import { deleteTireSet, getTireSet, listTireSets, mount } from './tires.js';

const procedure = procedureWith({ tag: 'Care' });
const BySet = z.object({ tire_set_id: Id });

export const tireSetsRouter = ({ db, clock }: Needs<'db' | 'clock'>): Procedures => ({
  list: procedure({
    summary: "List a vehicle's sets of tyres, with distance and consumption",
    route: 'GET /vehicles/{vehicle_id}/tire-sets',
    access: can.read(vehicle),
    relations: onVehicle('tire_sets'),
  })
    .input(ByVehicle)
    .output(z.array(TireSet))
    .query(({ input }) => listTireSets(db, input.vehicle_id)),

  create: procedure({
    summary: 'Add a set of tyres',
    route: 'POST /vehicles/{vehicle_id}/tire-sets',
    status: 201,
    access: can.write(vehicle),
  })
    .input(
      TireSetInput.extend({
        ...ByVehicle.shape,
        mounted_at: TimeInput.optional().describe('When it was put on, if it has been'),
      }),
    )
    .output(TireSet)
    .mutation(({ input: { mounted_at, ...set } }) =>
      db.transaction(async (tx) => {
        const { id } = await tx.insert(TireSetEntity, set);
        if (mounted_at) await mount(tx, clock.now(), { tire_set_id: id, mounted_at });
        return getTireSet(tx, id);
      }),
    ),

  update: procedure({
    summary: 'Rename a set of tyres, or change its notes',
    route: 'PATCH /tire-sets/{tire_set_id}',
    access: can.write(tireSet),
  })
    .input(TireSetInput.partial().extend(BySet.shape))
    .output(TireSet)
    .mutation(async ({ input: { tire_set_id: id, ...changes } }) => {
      await db.update(TireSetEntity, { id }, changes);
      return getTireSet(db, id);
    }),

  delete: procedure({
    summary: 'Delete a set of tyres with its mountings',
    description: 'Its distance then counts for no set.',
    route: 'DELETE /tire-sets/{tire_set_id}',
    access: can.write(tireSet),
  })
    .input(BySet)
    .output(Message)
    .mutation(async ({ input }) => {
      await deleteTireSet(db, input.tire_set_id);
      return { message: 'The set was deleted.' };
    }),

  mount: procedure({
    summary: 'Note that a set of tyres was put on',
    description: 'That takes off the set before it. Past changes can be added in any order.',
    route: 'POST /tire-sets/{tire_set_id}/mountings',
    status: 201,
    access: can.write(tireSet),
  })
    .input(
      BySet.extend({
        mounted_at: TimeInput.optional().describe('By default, now'),
        removed_at: TimeInput.optional().describe('By default, when the next set was put on'),
      }),
    )
    .output(TireSet)
    .mutation(async ({ input }) => {
      await mount(db, clock.now(), input);
      return getTireSet(db, input.tire_set_id);
    }),

  deleteMounting: procedure({
    summary: 'Delete a mounting that did not happen',
    description: 'The set before it then stayed on.',
    route: 'DELETE /tire-mountings/{mounting_id}',
    access: can.write(mounting),
  })
    .input(z.object({ mounting_id: Id }))
    .output(Message)
    .mutation(async ({ input }) => {
      await db.em().nativeDelete(MountingEntity, input.mounting_id);
      return { message: 'The mounting was deleted.' };
    }),
});

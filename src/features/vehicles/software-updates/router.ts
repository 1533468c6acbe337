import { z } from 'zod';
import {
  can,
  type Procedures,
  paging,
  period,
  procedure,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { listUpdates, SoftwareUpdate } from './updates.js';

export const softwareUpdatesRouter = ({ db }: Needs<'db'>): Procedures => ({
  list: procedure({
    tag: 'Software Updates',
    summary: 'List software updates, newest first',
    route: 'GET /software-updates',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'softwareUpdates', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...paging(), ...period }))
    .output(z.array(SoftwareUpdate))
    .query(({ ctx, input }) => listUpdates(db, visibleVehicleIds(ctx.caller, input.vehicle_id), input)),
});

import { z } from 'zod';
import { can, cursorPaging, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import { type DrainNeeds, drainEvents, drainStats } from './measure.js';
import { ParkSelection, VampireDrain, VampireDrainStats } from './schema.js';

const procedure = procedureWith({ tag: 'Vampire Drain' });

export const vampireDrainRouter = (needs: DrainNeeds): Procedures => ({
  list: procedure({
    summary: 'List what was lost while parked, newest first',
    route: 'GET /vampire-drain',
    paged: true,
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'vampire_drain', args: { vehicle_id: 'id' } }],
  })
    .input(ParkSelection.extend(cursorPaging()))
    .output(z.array(VampireDrain))
    .query(({ ctx, input }) => drainEvents(needs, ctx, input)),

  stats: procedure({
    summary: 'Total what was lost while parked',
    route: 'GET /vampire-drain/stats',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'vampire_drain_stats', args: { vehicle_id: 'id' } }],
  })
    .input(ParkSelection)
    .output(VampireDrainStats)
    .query(({ ctx, input }) => drainStats(needs, ctx.caller, input)),
});

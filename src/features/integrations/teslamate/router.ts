import { z } from 'zod';
import { can, type Procedures, procedureWith, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { chooseId, listIds } from './ids.js';
import { TeslaMateId, TeslaMateIdChoice } from './schema.js';

const procedure = procedureWith({ tag: 'Integrations' });

export const teslamateIdsRouter = (needs: Needs<'db' | 'directory'>): Procedures => ({
  list: procedure({
    summary: "List your vehicles' ids in TeslaMate's topics",
    route: 'GET /integrations/teslamate-ids',
    access: can.read(),
  })
    .output(z.array(TeslaMateId))
    .query(({ ctx }) => listIds(needs.db, visibleVehicleIds(ctx.caller))),

  set: procedure({
    summary: "Choose whether a vehicle keeps its id from TeslaMate in TeslaMate's topics",
    description:
      'If another of your vehicles has that id and does not keep it, it gets the one that is left free. Any other clash is refused.',
    route: 'PUT /vehicles/{vehicle_id}/teslamate-id',
    access: can.write(vehicle),
    audited: ['keep', 'id'],
    errors: [409],
  })
    .input(TeslaMateIdChoice)
    .output(TeslaMateId)
    .mutation(async ({ ctx, input }) => {
      await chooseId(needs, ctx.caller, input);
      const [chosen] = await listIds(needs.db, [input.vehicle_id]);
      return chosen ?? vehicle.missing();
    }),
});

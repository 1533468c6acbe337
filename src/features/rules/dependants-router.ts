import { z } from 'zod';
import { can, Id, type Procedures, procedureWith, visible } from '../../platform/procedure/index.js';
import { Dependant, dependences, group, type Referent, vehicle } from '../accounts/index.js';
import { channel } from '../notify/index.js';
import { geofence } from '../places/index.js';
import { alertRule } from './alerts/schema.js';
import type { Needs } from './needs.js';

const procedure = procedureWith({ tag: 'Alerts' });

export const dependantsRouter = ({ offers }: Needs<'offers'>): Procedures => ({
  list: procedure({
    summary: 'List what of yours depends on a geofence, channel, rule, group or vehicle',
    description: 'Ask before deleting it. The deletion takes `move_to`.',
    route: 'GET /dependants',
    access: can.read(geofence, channel, alertRule, visible(group), visible(vehicle)),
  })
    .input(z.object({ geofence_id: Id, channel_id: Id, rule_id: Id, group_id: Id, vehicle_id: Id }).partial())
    .output(z.array(Dependant))
    .query(async ({ ctx, input }) => {
      const named: [Referent['kind'], number | undefined][] = [
        ['geofence', input.geofence_id],
        ['channel', input.channel_id],
        ['alert_rule', input.rule_id],
        ['group', input.group_id],
        ['vehicle', input.vehicle_id],
      ];
      const found: Dependant[] = [];
      for (const [kind, id] of named)
        for (const part of offers.of(dependences))
          if (id !== undefined) found.push(...(await part.list(ctx.caller, { kind, id })));
      return found;
    }),
});

import { z } from 'zod';
import { can, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { FLEET, vehicle } from '../../accounts/index.js';
import { resolveScope, ScopeInput } from '../../history/index.js';
import { geofence } from '../../places/index.js';
import { type PreviewNeeds, preview } from './preview.js';
import { type SavingsNeeds, savings } from './savings.js';
import { ChargePreview, ChargeSavings, PreviewInput } from './schema.js';

const procedure = procedureWith({ tag: 'Charge Plans' });

export const chargePlanningRouter = (needs: PreviewNeeds & SavingsNeeds): Procedures => ({
  preview: procedure({
    summary: 'Find the cheapest hours for a charge',
    description: 'It stores nothing, and sends nothing to the car.',
    route: 'POST /charge-plans/preview',
    access: can.read(geofence, vehicle),
    graphql: 'chargePreview',
  })
    .input(PreviewInput)
    .output(ChargePreview)
    .query(({ ctx, input }) => preview(needs, ctx.caller.userId, input)),

  savings: procedure({
    summary: 'Get what planned charging saved, by currency',
    description:
      'It counts the stays that began in the period and have ended. Without a period, it is this month.',
    route: 'GET /charge-plans/savings',
    access: can.read(...FLEET),
    graphql: 'chargeSavings',
  })
    .input(ScopeInput)
    .output(z.array(ChargeSavings))
    .query(async ({ ctx, input }) => savings(needs, await resolveScope(needs, ctx.caller, input))),
});

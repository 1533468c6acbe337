import { z } from 'zod';
import { Currency } from '../../../domain/tariffs/schema.js';
import { can, Id, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { ChargingSession, chargingSession } from '../../history/index.js';
import { type BillNeeds, fetchBills } from './bills.js';
import { setManualCost } from './manual.js';

const procedure = procedureWith({ tag: 'Charging' });

const TypedCost = z.object({
  session_id: Id,
  cost: z.number().min(-1e9).max(1e9).nullable().describe('Null goes back to the billed or computed cost'),
  currency: Currency.nullish().describe("If absent, the charge's own, or else the owner's"),
});

const typing = (needs: BillNeeds, method: 'PUT' | 'PATCH', summary: string) =>
  procedure({ summary, route: `${method} /charging/{session_id}`, access: can.write(chargingSession) })
    .input(TypedCost)
    .output(ChargingSession)
    .mutation(({ input }) => setManualCost(needs, input));

export const costsRouter = (needs: BillNeeds): Procedures => ({
  set: typing(needs, 'PUT', 'Set or clear the cost of a charging session'),
  patch: typing(needs, 'PATCH', 'Change the cost of a charging session'),

  fetchBills: procedure({
    summary: "Fetch what Tesla billed for a vehicle's charges",
    route: 'POST /vehicles/{vehicle_id}/charging-history/sync',
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id }))
    .output(
      z
        .object({
          fetched: z.int32().describe('Bills read'),
          matched: z.int32().describe('Charges that have a bill'),
        })
        .meta({
          id: 'BillSync',
          description: "How many of Tesla's charging bills were fetched, and matched to charges",
        }),
    )
    .mutation(({ ctx, input }) => fetchBills(needs, input.vehicle_id, null, { actorId: ctx.caller.userId })),
});

import { z } from 'zod';
import { Currency } from '../../../domain/tariffs/schema.js';
import { type CallContext, can, Id, procedure, router } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { ChargingSession, chargingSession } from '../../history/index.js';
import { fetchBills } from './bills.js';
import { setManualCost } from './manual.js';

const tag = 'Charging';

const TypedCost = z.object({
  session_id: Id,
  cost: z.number().min(-1e9).max(1e9).nullable().describe('Null goes back to the billed or computed cost'),
  currency: Currency.nullish().describe("If absent, the charge's own, or else the owner's"),
});

async function setCost(
  { services }: CallContext,
  input: z.infer<typeof TypedCost>,
): Promise<ChargingSession> {
  const load = async (): Promise<ChargingSession> => {
    const [row] = await services.db.query<ChargingSession>('select * from charges where id = $1', [
      input.session_id,
    ]);
    return row ?? chargingSession.missing();
  };
  await setManualCost(services, await load(), input.cost, input.currency ?? null);
  return load();
}

export const costsRouter = router({
  set: procedure({
    tag,
    summary: 'Set or clear the cost of a charging session',
    route: 'PUT /charging/{session_id}',
    access: can.write(chargingSession),
  })
    .input(TypedCost)
    .output(ChargingSession)
    .mutation(({ ctx, input }) => setCost(ctx, input)),

  patch: procedure({
    tag,
    summary: 'Change the cost of a charging session',
    route: 'PATCH /charging/{session_id}',
    access: can.write(chargingSession),
  })
    .input(TypedCost)
    .output(ChargingSession)
    .mutation(({ ctx, input }) => setCost(ctx, input)),

  fetchBills: procedure({
    tag,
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
        .meta({ id: 'BillSync' }),
    )
    .mutation(({ ctx, input }) =>
      fetchBills(ctx.services, input.vehicle_id, null, { actorId: ctx.caller.userId }),
    ),
});

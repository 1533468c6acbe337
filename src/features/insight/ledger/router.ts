import {
  type CallContext,
  can,
  Id,
  type Procedures,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { group, groupFilter, vehicle } from '../../accounts/index.js';
import { resolveScope } from '../../history/index.js';
import { type LedgerNeeds, ledgerOf } from './ledger.js';
import { EnergyLedger, LedgerInput } from './schema.js';

const procedure = procedureWith({ tag: 'Analytics' });
const description = 'Over all time, unless a period is given. What lies across a boundary is shared.';

export function ledgerRouter(needs: LedgerNeeds): Procedures {
  const read = async ({ ctx, input }: { ctx: CallContext; input: LedgerInput }): Promise<EnergyLedger> =>
    ledgerOf(needs, await resolveScope(needs, ctx.caller, input), input.by);
  return {
    vehicle: procedure({
      summary: "Account for a vehicle's energy",
      description,
      route: 'GET /vehicles/{vehicle_id}/energy-ledger',
      access: can.read(vehicle),
      relations: [{ on: 'Vehicle', field: 'energy_ledger', args: { vehicle_id: 'id' } }],
    })
      .input(LedgerInput.extend({ vehicle_id: Id }))
      .output(EnergyLedger)
      .query(read),

    group: procedure({
      summary: "Account for the energy of a group's vehicles",
      description,
      route: 'GET /groups/{group_id}/energy-ledger',
      access: can.read(group, groupFilter),
    })
      .input(LedgerInput.extend({ group_id: Id }))
      .output(EnergyLedger)
      .query(read),
  };
}

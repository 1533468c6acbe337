import { z } from 'zod';
import { badField, Id, type Variant } from '../../../platform/procedure/index.js';
import { COMMANDS } from '../../../tesla/commands/index.js';
import { IdempotencyKey } from './schema.js';

const common = {
  vehicle_id: Id.optional().describe('Give this or `vin`'),
  vin: z.string().optional(),
  wake: z.boolean().optional().describe('Wake a sleeping car and wait for it first'),
  idempotency_key: IdempotencyKey.optional().describe('A repeat with the same key sends nothing'),
};

/** The parameters that a caller chooses: not those that the command's name settles. */
function chosen(params: z.ZodType): z.ZodRawShape {
  const { shape } = (params instanceof z.ZodPipe ? params.in : params) as z.ZodObject;
  const isFixed = (one: unknown): boolean =>
    one instanceof z.ZodDefault && one.unwrap() instanceof z.ZodLiteral;
  return Object.fromEntries(Object.entries(shape).filter(([, one]) => !isFixed(one)));
}

/** A mutation for each command of the catalogue, such as `commandSetChargeLimit(vehicleId: 1, percent: 80)`. */
export function commandVariants(): Variant[] {
  return Object.entries(COMMANDS).map(([command, spec]) => ({
    field: `command_${command}`,
    summary: `Send the command \`${command}\`, which the vendor calls \`${spec.upstream}\``,
    input: z.object({ ...chosen(spec.params), ...common }),
    toInput({ vehicle_id, vin, wake, idempotency_key, ...params }) {
      if ((vehicle_id === undefined) === (vin === undefined)) {
        throw badField('vehicle_id', 'Name the vehicle either by its id or by its VIN');
      }
      return { vehicle_id: vehicle_id ?? vin, command, params, wake, idempotency_key };
    },
  }));
}

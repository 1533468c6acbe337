import { z } from 'zod';
import { badField, Id, type Variant } from '../../../platform/procedure/index.js';
import { COMMANDS } from '../../../tesla/commands/index.js';
import { IdempotencyKey } from './schema.js';

type Values = Record<string, unknown>;

/** The parameters that a caller chooses: not those that the command's name settles. */
function chosen(params: z.ZodType): z.ZodRawShape {
  const { shape } = (params instanceof z.ZodPipe ? params.in : params) as z.ZodObject;
  const isFixed = (one: unknown): boolean =>
    one instanceof z.ZodDefault && one.unwrap() instanceof z.ZodLiteral;
  return Object.fromEntries(Object.entries(shape).filter(([, one]) => !isFixed(one)));
}

/** A GraphQL mutation for each command of the catalogue, with its parameters beside the `common` inputs. */
export function variantsByCommand(
  prefix: string,
  recipient: string,
  common: z.ZodRawShape,
  toInput: (values: Values) => Values,
): Variant[] {
  return Object.entries(COMMANDS).map(([command, spec]) => ({
    field: `${prefix}_${command}`,
    summary: `Send \`${command}\` to ${recipient}. The vendor calls it \`${spec.upstream}\``,
    input: z.object({ ...chosen(spec.params), ...common }),
    toInput(values) {
      const entries = Object.entries(values);
      return {
        ...toInput(Object.fromEntries(entries.filter(([key]) => key in common))),
        command,
        params: Object.fromEntries(entries.filter(([key]) => !(key in common))),
      };
    },
  }));
}

/** Such as `commandSetChargeLimit(vehicleId: 1, percent: 80)`. */
export function commandVariants(): Variant[] {
  const common = {
    vehicle_id: Id.optional().describe('Give this or `vin`'),
    vin: z.string().optional(),
    wake: z.boolean().optional().describe('Wake a sleeping car and wait for it first'),
    idempotency_key: IdempotencyKey.optional().describe('A repeat with the same key sends nothing'),
  };
  return variantsByCommand('command', 'a vehicle', common, ({ vehicle_id, vin, ...rest }) => {
    if ((vehicle_id === undefined) === (vin === undefined)) {
      throw badField('vehicle_id', 'Name the vehicle either by its id or by its VIN');
    }
    return { ...rest, vehicle_id: vehicle_id ?? vin };
  });
}

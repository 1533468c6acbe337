import { z } from 'zod';
import { Currency } from './schema.js';

/** Text from Tesla that a database can hold and a page can show. */
export const BillText = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, 'Expected no control characters');

export const BilledFee = z
  .object({
    type: BillText.nullable().describe(
      "Tesla's word in lower case, such as `charging`, `parking` or `congestion`",
    ),
    amount: z.number(),
    currency: Currency,
    energy_wh: z.number().nullable().describe('For a fee by energy'),
    duration_s: z.number().nullable().describe('For a fee by time at one rate'),
  })
  .meta({ id: 'BilledFee', description: "One line of Tesla's bill for a charge" });
export type BilledFee = z.infer<typeof BilledFee>;

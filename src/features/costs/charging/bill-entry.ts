import { z } from 'zod';
import { type BilledFee, BillText } from '../../../domain/tariffs/bill.js';
import { toCents } from '../../../domain/tariffs/cost.js';
import { Currency } from '../../../domain/tariffs/schema.js';
import type { RowOf } from '../../../platform/database/index.js';
import type { BilledChargeEntity } from '../entities.js';

export type Bill = RowOf<typeof BilledChargeEntity>;

// A detail that cannot be read is unknown, and the bill still counts.
const Word = BillText.toLowerCase().nullable().catch(null);
const Usage = z.number().min(0).max(1e6).nullable().catch(null);
const Time = z.iso.datetime({ offset: true });

const Fee = z.object({
  feeType: Word,
  currencyCode: Currency,
  totalDue: z.number(),
  uom: Word,
  usageBase: Usage,
  usageTier1: Usage,
  usageTier2: Usage,
  usageTier3: Usage,
  usageTier4: Usage,
});

const Entry = z.object({
  sessionId: z.union([z.number(), z.string().regex(/^[\w-]{1,100}$/)]).transform(String),
  siteLocationName: BillText.nullable().catch(null),
  chargeStartDateTime: Time,
  chargeStopDateTime: Time,
  fees: z.array(Fee),
});

function toFee({ uom, usageBase, ...fee }: z.infer<typeof Fee>): BilledFee {
  const usage = (factor: number): number | null =>
    usageBase === null ? null : Math.round(usageBase * factor);
  // Tesla does not say how the tiers relate to the base. A fee by energy is priced on the base alone.
  const isTiered = [fee.usageTier1, fee.usageTier2, fee.usageTier3, fee.usageTier4].some(Boolean);
  return {
    type: fee.feeType,
    amount: fee.totalDue,
    currency: fee.currencyCode,
    energy_wh: uom === 'kwh' ? usage(1000) : null,
    duration_s: uom === 'min' && !isTiered ? usage(60) : null,
  };
}

/** One entry of Tesla's charging history. Null if it has no total in one currency. */
export function readBill(vehicle_id: number, entry: unknown): Bill | null {
  const { data } = Entry.safeParse(entry);
  const currency = data?.fees[0]?.currencyCode;
  if (!data || !currency || data.fees.some((fee) => fee.currencyCode !== currency)) return null;
  const fees = data.fees.map(toFee);
  const energies = fees.flatMap(({ type, energy_wh }) => (type === 'charging' ? (energy_wh ?? []) : []));
  return {
    vehicle_id,
    session: data.sessionId,
    started_at: data.chargeStartDateTime,
    ended_at: data.chargeStopDateTime,
    amount: toCents(fees.reduce((sum, { amount }) => sum + amount, 0)),
    currency,
    site_name: data.siteLocationName,
    energy_wh: energies.length > 0 ? energies.reduce((sum, wh) => sum + wh) : null,
    fees,
  };
}

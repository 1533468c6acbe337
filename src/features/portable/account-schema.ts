import { z } from 'zod';
import { TimeInput } from '../../platform/procedure/index.js';
import { DriveTag, Purpose } from '../drives/index.js';
import { Vin } from './settings-schema.js';

export const ACCOUNT_FORMAT = 'voltrail-account';

export const AccountHeader = z.object({ format: z.literal(ACCOUNT_FORMAT), version: z.literal(1) });

const text = (max: number): z.ZodString =>
  z
    .string()
    .max(max)
    .regex(/^[^\0\p{Surrogate}]*$/u, 'Expected valid text');
const Currency = z.string().regex(/^[A-Z]{3}$/, 'Expected an ISO 4217 code');
const span = { vin: Vin, started_at: TimeInput, ended_at: TimeInput };
const record = { ...span, ended_at: TimeInput.nullable() };

/** Every line but the header and the signals, with the fields that import reads. */
export const AccountRecord = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('settings'), document: z.record(z.string(), z.unknown()) }),
  z.object({ kind: z.literal('vehicle'), vin: Vin, name: text(1000).nullable() }),
  z.object({
    kind: z.literal('drive'),
    ...record,
    distance_m: z.number().nullable(),
    notes: text(1_000_000).nullable(),
    tags: z.array(DriveTag).max(1000),
    purpose: Purpose.nullable(),
  }),
  z.object({
    kind: z.literal('charge'),
    ...record,
    energy_added_wh: z.number().nullable(),
    manual_cost: z.number().min(0).nullable(),
    manual_currency: Currency.nullable(),
    billed_cost: z.number().nullable(),
    billed_currency: Currency.nullable(),
  }),
  z.object({ kind: z.literal('bill'), ...span, session: text(200), amount: z.number(), currency: Currency }),
  z.object({ kind: z.literal('trip'), ...span, name: text(200).min(1) }),
  z.object({ kind: z.literal('battery_baseline'), vin: Vin, capacity_wh: z.number().positive() }),
  z.object({
    kind: z.literal('address'),
    latitude: z.number().min(-90).max(90),
    longitude: z.number().min(-180).max(180),
    label: text(2000),
  }),
  z.object({ kind: z.literal('end'), counts: z.record(z.string(), z.int().min(0)) }),
]);
export type AccountRecord = z.infer<typeof AccountRecord>;

/** What cannot be derived from the signals. */
export type Addition = Exclude<AccountRecord, { kind: 'vehicle' | 'address' | 'end' }>;

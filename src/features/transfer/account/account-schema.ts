import { z } from 'zod';
import { EDIT_ACTIONS, EDITABLE_KINDS } from '../../../domain/repair/index.js';
import { BilledFee, BillText } from '../../../domain/tariffs/bill.js';
import { TimeInput } from '../../../platform/procedure/index.js';
import { CARE_LINES } from '../../care/index.js';
import { ChargeCorrection, DriveCorrection, DriveTag, Purpose } from '../../history/index.js';
import { ChargePlanInput } from '../../plans/index.js';
import { PushedPrice } from '../../prices/index.js';
import { Labels } from '../../vehicles/index.js';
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

const Source = z.enum(['person', 'rule']).nullable().default(null);
const annotation = {
  notes: text(1_000_000).nullable(),
  tags: z.array(DriveTag).max(1000),
  purpose: Purpose.nullable(),
  // Older exports lack these.
  driver: text(10_000).nullable().default(null),
  purpose_source: Source,
  driver_source: Source,
};
const typedCost = {
  manual_cost: z.number().min(0).nullable(),
  manual_currency: Currency.nullable(),
};

// Older exports lack a bill's details.
const SiteName = BillText.nullable().default(null);
const BilledEnergy = z.number().min(0).nullable().default(null);
const Fees = z.array(BilledFee).nullable().default(null);

const Micros = z.int().min(0);
const removed = { started_at: TimeInput, ended_at: TimeInput.nullable(), duration_s: z.number() };

/** What was typed into the records that an edit removed. The rest is derived again when it is undone. */
const Originals = z.array(
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('drive'), row: z.object({ ...removed, ...annotation }) }),
    z.object({
      kind: z.literal('charge'),
      row: z.object({ ...removed, ...typedCost, inferred: z.boolean() }),
    }),
  ]),
);

export const Edit = z
  .object({
    kind: z.literal('edit'),
    vin: Vin,
    record: z.enum(EDITABLE_KINDS),
    action: z.enum(EDIT_ACTIONS),
    from_ts: Micros,
    to_ts: Micros,
    at_ts: Micros.nullable(),
    corrections: z.object({
      ...DriveCorrection.omit({ id: true, reason: true }).shape,
      ...ChargeCorrection.omit({ id: true, reason: true }).shape,
      started_at: Micros.optional(),
      ended_at: Micros.optional(),
    }),
    reason: text(10_000).nullable(),
    created_at: TimeInput,
    originals: Originals,
  })
  .refine(({ from_ts, to_ts }) => from_ts <= to_ts, {
    path: ['to_ts'],
    error: 'Expected a time after from_ts',
  })
  .refine(({ action, at_ts }) => at_ts !== null || (action !== 'split' && action !== 'close'), {
    path: ['at_ts'],
    error: 'Expected the time of the cut',
  });

export const PLAN_FIELDS = ChargePlanInput.omit({ vehicle_id: true, geofence_id: true, enabled: true }).shape;

/** Every line but the header and the signals, with the fields that import reads. */
export const AccountRecord = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('settings'), document: z.record(z.string(), z.unknown()) }),
  z.object({ kind: z.literal('vehicle'), vin: Vin, name: text(1000).nullable(), labels: Labels.optional() }),
  z.object({
    kind: z.literal('drive'),
    ...record,
    distance_m: z.number().nullable(),
    ...annotation,
  }),
  z.object({
    kind: z.literal('charge'),
    ...record,
    energy_added_wh: z.number().nullable(),
    ...typedCost,
    billed_cost: z.number().nullable(),
    billed_currency: Currency.nullable(),
    billed_site_name: SiteName,
    billed_energy_wh: BilledEnergy,
    billed_fees: Fees,
  }),
  z.object({
    kind: z.literal('bill'),
    ...span,
    session: text(200),
    amount: z.number(),
    currency: Currency,
    site_name: SiteName,
    energy_wh: BilledEnergy,
    fees: Fees,
  }),
  z.object({ kind: z.literal('trip'), ...span, name: text(200).min(1) }),
  z.object({ kind: z.literal('battery_baseline'), vin: Vin, capacity_wh: z.number().positive() }),
  z.object({
    kind: z.literal('address'),
    latitude: z.number().min(-90).max(90),
    longitude: z.number().min(-180).max(180),
    label: text(2000),
  }),
  z
    .object({ kind: z.literal('price'), feed: text(200), ...PushedPrice.shape })
    .refine(({ start, end }) => Date.parse(start) < Date.parse(end), {
      path: ['end'],
      error: 'Expected a time after start',
    }),
  z
    .object({
      kind: z.literal('solar'),
      vin: Vin,
      starts_at: TimeInput,
      ends_at: TimeInput,
      energy_wh: z.number().positive(),
    })
    .refine(({ starts_at, ends_at }) => Date.parse(starts_at) <= Date.parse(ends_at), {
      path: ['ends_at'],
      error: 'Expected a time after starts_at',
    }),
  z.object({ kind: z.literal('charge_plan'), vin: Vin, geofence: text(200), ...PLAN_FIELDS }),
  Edit,
  ...CARE_LINES,
  z.object({ kind: z.literal('end'), counts: z.record(z.string(), z.int().min(0)) }),
]);
export type AccountRecord = z.infer<typeof AccountRecord>;

/** What cannot be derived from the signals. */
export type Addition = Exclude<AccountRecord, { kind: 'address' | 'end' }>;

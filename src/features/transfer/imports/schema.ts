import { z } from 'zod';
import { isVin } from '../../../domain/signals/index.js';
import { Currency } from '../../../domain/tariffs/schema.js';
import type { Micros } from '../../../domain/time.js';
import { defineResource, Id, Measure, type Resource, Timestamp } from '../../../platform/procedure/index.js';
import { TimeZone } from '../../accounts/index.js';

export const importResource: Resource = defineResource({ name: 'import', owner: 'user' });

export const ImportChoices = z.object({
  timezone: TimeZone.optional().describe(
    "The zone of times that carry none: TeslaFi's, TeslaLogger's and those of Tessie's lists",
  ),
  date_order: z
    .enum(['dmy', 'mdy'])
    .meta({ id: 'ImportDateOrder', description: "Whether a file's dates give the day or the month first" })
    .optional()
    .describe('For dates that read both ways'),
  vin: z
    .string()
    .refine(isVin, 'Expected a VIN of 17 letters and digits')
    .optional()
    .describe("The car of rows that name none, such as Tessie's"),
  currency: Currency.optional().describe('Of costs and prices that name none. Default: your setting'),
  replace: z
    .boolean()
    .optional()
    .describe('First undo the imports that read the same rows in another time zone'),
});
export type ImportChoices = z.infer<typeof ImportChoices>;

/** A tag or a cost of a list, as its import keeps it. */
export interface KeptMark {
  /** When its record may have been, the likeliest first. */
  periods: [from: Micros, to: Micros][];
  odometerM: [from: number, to: number] | null;
  tag?: string;
  cost?: { amount: number; currency: string };
  /** The records that it was found to be about, and those of them that have its tag from an import. */
  on?: number[];
  given?: number[];
}

export interface Car {
  /** Null for a new car in a dry run. */
  id: number | null;
  from: Micros | null;
  to: Micros | null;
  created?: boolean;
  /** It had been deleted, and an undo leaves it so. */
  revived?: boolean;
  /** The name that the import gave it. */
  named?: string;
  marks?: KeptMark[];
}

const totals = { drives: Measure, distance_m: Measure, charges: Measure, energy_added_wh: Measure };

const Reconciliation = z
  .object({
    vin: z.string(),
    vehicle_id: Id.nullable().describe('Null for a new car in a dry run'),
    name: z.string().nullable(),
    from: Timestamp.nullable().describe('The first signal read'),
    to: Timestamp.nullable().describe('The last signal read'),
    source: z
      .object(totals)
      .meta({ id: 'ImportSourceTotals', description: "The totals that an import's source states" })
      .describe("The source's own figures, null where it keeps none"),
    ours: z
      .object({
        ...totals,
        gaps: z.int(),
        gap_distance_m: z.number(),
        inferred_charges: z.int(),
        inferred_energy_wh: z.number(),
      })
      .meta({ id: 'ImportOwnTotals', description: 'The totals that Voltrail derived from the imported data' })
      .nullable()
      .describe('Our history of that period, with inferred charges apart. Null in a dry run'),
  })
  .meta({
    id: 'ImportReconciliation',
    description: "One vehicle's totals in the source, beside those after the import",
  });
export type Reconciliation = z.infer<typeof Reconciliation>;

const ImportReport = z
  .object({
    vehicles: z.array(Reconciliation),
    geofences: z.int().describe('Added; in a dry run, found. Likewise costs and addresses'),
    costs: z.int(),
    addresses: z.int(),
    tags: z.int().optional().describe("A list's tags that found their drives; in a dry run, all of them"),
    warnings: z.array(z.string()),
    unknown_fields: z.array(
      z.object({ field: z.string(), count: z.int(), resembles: z.string().nullable() }).meta({
        id: 'ImportUnknownField',
        description: 'A field of an imported file that is no known signal',
      }),
    ),
  })
  .meta({
    id: 'ImportReport',
    description: 'What an import brought in, and how it compares with its source',
  });
export type ImportReport = z.infer<typeof ImportReport>;

const ImportConflict = z
  .object({ import_id: Id, timezone: z.string().describe('The zone in which that import read the rows') })
  .meta({ id: 'ImportConflict', description: 'An earlier import that read its times in another time zone' });
export type ImportConflict = z.infer<typeof ImportConflict>;

export const Import = z
  .object({
    id: Id,
    job_id: Id.describe('The same as `id`'),
    name: z.string(),
    format: z.string().nullable(),
    status: z
      .enum(['pending', 'running', 'completed', 'failed', 'undoing', 'undone'])
      .meta({ id: 'ImportStatus', description: 'How far an import, or its undoing, has come' }),
    dry_run: z.boolean(),
    options: ImportChoices.meta({ id: 'ImportOptions', description: "How an import's file is read" }),
    can_start: z.boolean().describe('A dry run or failed import whose source is still kept'),
    progress: z.number().describe('From 0 to 1'),
    seconds_left: z.int().nullable(),
    rows_taken: z.number(),
    accepted: z.number().describe('New signals; in a dry run, all that were read'),
    duplicates: Measure.describe('Signals that were there already. Null in a dry run'),
    refused: z.number().describe('Rows'),
    error: z.string().nullable(),
    conflicts: z
      .array(ImportConflict)
      .describe(
        'Imports of the same rows under another time zone. Without `replace`, this one fails and stores nothing',
      ),
    report: ImportReport.nullable(),
    started_at: Timestamp,
    finished_at: Timestamp.nullable(),
  })
  .meta({
    id: 'Import',
    description: 'An import of history from a file or another logger, with its progress',
  });
export type Import = z.infer<typeof Import>;

export const ImportRefusal = z
  .object({ where: z.string().describe('Such as "line 12"'), reason: z.string() })
  .meta({ id: 'ImportRefusal', description: 'A row that an import refused, and why' });
export type RefusedRow = z.infer<typeof ImportRefusal>;

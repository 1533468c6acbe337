import { z } from 'zod';
import { EDIT_ACTIONS, EDITABLE_KINDS } from '../../../domain/repair/index.js';
import { Id, JsonValue, Measure, TimeInput, Timestamp } from '../../../platform/procedure/index.js';
import { EDIT_STATUSES } from '../timeline/edits.js';

const Kind = z
  .enum(EDITABLE_KINDS)
  .meta({ id: 'RepairKind', description: "A kind of record on a vehicle's timeline" });
export const Reason = z.string().trim().min(1).max(1000);

export const RecordSummary = z
  .object({
    kind: Kind,
    id: Id.nullable().describe('Null for a record that is not stored'),
    vehicle_id: Id,
    started_at: Timestamp,
    ended_at: Timestamp.nullable(),
    duration_s: z.number(),
    distance_m: Measure,
    energy_wh: Measure.describe('Used by a drive, or added by a charge'),
    start_battery_level: Measure,
    end_battery_level: Measure,
  })
  .meta({ id: 'RepairRecord', description: 'A drive, charge or gap in brief, as repairs show it' });
export type RecordSummary = z.infer<typeof RecordSummary>;

export const TimelineEdit = z
  .object({
    id: Id,
    vehicle_id: Id,
    kind: Kind,
    action: z.enum(EDIT_ACTIONS).meta({ id: 'EditAction', description: 'What an edit does to the timeline' }),
    started_at: Timestamp.describe('With `ended_at`, the time whose records the edit changes'),
    ended_at: Timestamp,
    at: Timestamp.nullable().describe('Where a split or a close cuts'),
    corrections: JsonValue.describe('The typed values, by field'),
    reason: z.string().nullable(),
    status: z
      .enum(EDIT_STATUSES)
      .meta({ id: 'EditStatus', description: 'Whether the timeline shows an edit yet' }),
    created_at: Timestamp,
  })
  .meta({ id: 'TimelineEdit', description: "A manual change to a vehicle's history, which can be undone" });
export type TimelineEdit = z.infer<typeof TimelineEdit>;

export const EditResult = z
  .object({
    edit: TimelineEdit,
    records: z.array(RecordSummary).describe("The records that now lie in the edit's time, oldest first"),
  })
  .meta({ id: 'EditResult', description: 'An edit of the timeline, and the records that it left' });
export type EditResult = z.infer<typeof EditResult>;

export const ClosePreview = z
  .object({
    before: RecordSummary,
    after: z.array(RecordSummary).describe('The record, and any gap that it leaves'),
  })
  .meta({ id: 'ClosePreview', description: 'An open record, and what closing it would leave' });
export type ClosePreview = z.infer<typeof ClosePreview>;

export const MergeWarning = z
  .object({
    code: z
      .enum(['charge_between', 'purposes_differ'])
      .meta({ id: 'MergeWarningCode', description: 'Why a merge may be a mistake' }),
    message: z.string(),
    records: z.array(RecordSummary).describe('Those that it is about'),
  })
  .meta({ id: 'MergeWarning', description: 'A reason to think again before merging two records' });
export type MergeWarning = z.infer<typeof MergeWarning>;

export const MergePreview = z
  .object({
    before: z.array(RecordSummary).describe('The records that would be joined, oldest first'),
    after: z.array(RecordSummary).describe('What they would become'),
    warnings: z.array(MergeWarning).describe('None of them prevents the merge'),
  })
  .meta({ id: 'MergePreview', description: 'Two records, and what merging them would leave' });
export type MergePreview = z.infer<typeof MergePreview>;

export const MergeInput = z.object({ id: Id, with_id: Id.optional().describe('Default: the next one') });

export const CloseInput = z.object({
  id: Id,
  ended_at: TimeInput.optional().describe("Default: the record's last sign"),
  rule: Reason.default('manual').describe("Why this end was chosen. It is kept as the edit's reason."),
  expected_stored_ended_at: z
    .string()
    .refine(
      (text) => text === '' || TimeInput.safeParse(text).success,
      'Expected an RFC 3339 time, null or ""',
    )
    .nullish()
    .describe('The end that you saw: null or empty for an open record. Any other stored end gives 409.'),
});
export type CloseInput = z.infer<typeof CloseInput>;

const between = (min: number, max: number): z.ZodOptional<z.ZodNullable<z.ZodNumber>> =>
  z.number().min(min).max(max).nullable().optional();

export const times = { started_at: TimeInput.optional(), ended_at: TimeInput.optional() };
const common = {
  id: Id,
  reason: Reason.optional(),
  ...times,
  start_battery_level: between(0, 100),
  end_battery_level: between(0, 100),
};

export const DriveCorrection = z.object({
  ...common,
  distance_m: between(0, 1e7),
  energy_used_wh: between(-2e6, 2e6),
  energy_regen_wh: between(0, 2e6),
  max_speed_mps: between(0, 120),
});

export const ChargeCorrection = z.object({
  ...common,
  energy_added_wh: between(0, 2e6),
  energy_drawn_wh: between(0, 2e6),
  max_power_w: between(0, 2e6),
  charger_type: z
    .enum(['ac', 'dc'])
    .meta({ id: 'CorrectedChargerType', description: 'The kind of current to record for a charge' })
    .nullish(),
  latitude: between(-90, 90),
  longitude: between(-180, 180),
});

export const Recomputation = z
  .object({
    preview: z.boolean(),
    added: z.array(RecordSummary),
    changed: z.array(
      z
        .object({ before: RecordSummary, after: RecordSummary, fields: z.array(z.string()) })
        .meta({ id: 'ChangedRecord', description: 'A record as it is before and after a recomputation' }),
    ),
    removed: z.array(RecordSummary),
  })
  .meta({
    id: 'Recomputation',
    description: 'The records that deriving history again adds, changes and removes',
  });
export type Recomputation = z.infer<typeof Recomputation>;

export const Problem = z
  .enum(['gap', 'open', 'outlier', 'doubtful_energy'])
  .meta({ id: 'RepairProblem', description: 'What looks wrong with a record' });

export const Finding = z
  .object({ problem: Problem, reason: z.string(), record: RecordSummary })
  .meta({ id: 'RepairFinding', description: 'A record that looks wrong, and why' });
export type Finding = z.infer<typeof Finding>;

export const Report = z
  .object({
    counts: z
      .object({ gap: z.int32(), open: z.int32(), outlier: z.int32(), doubtful_energy: z.int32() })
      .meta({ id: 'RepairCounts', description: 'How many doubtful records there are, by problem' }),
    findings: z.array(Finding).describe('Newest first'),
  })
  .meta({ id: 'RepairReport', description: 'The records that may need repair' });
export type Report = z.infer<typeof Report>;

export const StaleSessions = z
  .object({ stale_drives: z.array(RecordSummary), stale_charging: z.array(RecordSummary) })
  .meta({
    id: 'StaleSessions',
    description: 'The drives and charges that are still open although their car has gone quiet',
  });
export type StaleSessions = z.infer<typeof StaleSessions>;

export const LetterIds = z.array(z.int().positive()).min(1).max(1000);

export const ReplayInput = z.object({
  ids: LetterIds,
  ts: TimeInput.optional().describe("In place of each letter's time"),
  vin: z.string().max(100).optional().describe("In place of each letter's VIN"),
  payload: z
    .string()
    .max(256 * 1024)
    .optional()
    .describe('In place of the payload, for a single letter'),
});
export type ReplayInput = z.infer<typeof ReplayInput>;

export const ReplayResult = z
  .object({
    replayed: z.array(z.int()),
    failed: z.array(
      z
        .object({ id: z.int(), code: z.string(), reason: z.string() })
        .meta({ id: 'FailedReplay', description: 'A dead letter that still could not be read' }),
    ),
    accepted: z.int32().describe('Signals that were new'),
    duplicates: z.int32(),
  })
  .meta({ id: 'ReplayResult', description: 'What became of the dead letters that were read again' });
export type ReplayResult = z.infer<typeof ReplayResult>;

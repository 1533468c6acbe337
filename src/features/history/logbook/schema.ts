import { z } from 'zod';
import { Id, Measure } from '../../../platform/procedure/index.js';
import { Drive } from '../timeline/schema.js';
import { Totals } from '../totals/schema.js';

export const Purpose = Drive.shape.purpose.unwrap();
export const DriveTag = z
  .string()
  .trim()
  .min(1)
  .max(50)
  .regex(/^\P{Cc}*$/u, 'Expected no control characters');

export const DriverName = z
  .string()
  .trim()
  .max(200)
  .regex(/^\P{Cc}*$/u, 'Expected no control characters');

export const logbookFilter = {
  tag: DriveTag.optional().describe('Only drives with this tag'),
  purpose: Purpose.optional(),
  classified: z.boolean().optional().describe('Only drives with, or without, a purpose'),
  driver: DriverName.optional().describe('Who drove: the whole name, in any case, accents or none'),
};

export const Annotation = z.object({
  drive_id: Id,
  notes: z
    .string()
    .max(10_000)
    .refine((text) => !text.includes('\0'), 'Expected no NUL character')
    .nullish(),
  tags: z.array(DriveTag).max(50).nullish(),
  purpose: Purpose.nullish(),
  driver: DriverName.nullish().describe('Who drove. Left out, it stays as it is'),
});

export const Annotations = Annotation.omit({ drive_id: true }).extend({
  drive_ids: z.array(Id).min(1).max(1000),
});

export const LogbookPeriod = z
  .enum(['day', 'week', 'month', 'year'])
  .meta({ id: 'LogbookPeriod', description: 'The length of time by which the logbook is totalled' });

export const LogbookTotal = z
  .object({
    period_start: z.iso.date(),
    purpose: Purpose.nullable().describe('Null for drives that have none'),
    drives: z.int32(),
    duration_s: z.number(),
    distance_m: Measure,
    distance_correction_m: Totals.shape.distance_correction_m,
    energy_used_wh: Measure,
  })
  .meta({ id: 'LogbookTotal', description: 'The drives of one purpose in one period, totalled' });

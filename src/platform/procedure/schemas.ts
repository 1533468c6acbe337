import { z } from 'zod';
import { formatTimestamp, type Micros, parseTimestamp, toMicros } from '../../domain/time.js';

export const Id = z.int32().positive();

/** A time in a reply. */
export const Timestamp = z.string().meta({ format: 'date-time' });

/** A time in a request. */
export const TimeInput = z
  .string()
  .refine((text) => parseTimestamp(text) !== null, 'Expected an RFC 3339 time, such as 2026-03-02T06:31:00Z')
  .meta({ format: 'date-time' });

/** Any JSON value. */
export const JsonValue = z.unknown();

export const Measure = z.number().nullable();

export const Message = z
  .object({ message: z.string() })
  .meta({ id: 'Message', description: 'A confirmation for people to read. Its wording may change' });

export interface Page {
  limit: number;
  offset: number;
}

export function paging(
  defaultLimit = 50,
  maxLimit = 1000,
): { limit: z.ZodDefault<z.ZodInt32>; offset: z.ZodDefault<z.ZodInt32> } {
  return {
    limit: z.int32().min(1).max(maxLimit).default(defaultLimit),
    offset: z.int32().min(0).default(0),
  };
}

/** An input with these takes the other spellings too, and its procedure gets them as these. */
export const period = {
  from: TimeInput.optional().describe('Earliest time, inclusive'),
  to: TimeInput.optional().describe('Latest time, exclusive'),
};

export interface Period {
  from?: string | undefined;
  to?: string | undefined;
}

export function periodInMicros({ from, to }: Period): { from: Micros | undefined; to: Micros | undefined } {
  return { from: from ? toMicros(from) : undefined, to: to ? toMicros(to) : undefined };
}

/** The end of a range of the signal log, moved back to a cursor's time if that is earlier. */
export function endingBy(
  to: Micros | undefined,
  cursor: string | number | null | undefined,
): Micros | undefined {
  return typeof cursor === 'number' ? Math.max(0, Math.min(cursor, to ?? cursor)) : to;
}

export const Points = z
  .int32()
  .min(4)
  .max(10_000)
  .optional()
  .describe('Thin to this many, keeping the extremes');

/** A period as `timestamptz` bounds, for SQL parameters. */
export function periodBounds({ from, to }: Period): { from: string; to: string } {
  return {
    from: from ? formatTimestamp(toMicros(from)) : '-infinity',
    to: to ? formatTimestamp(toMicros(to)) : 'infinity',
  };
}

/** A period as a condition on an entity's time. */
export function within(range: Period): { $gte: string; $lt: string } {
  const { from, to } = periodBounds(range);
  return { $gte: from, $lt: to };
}

import { z } from 'zod';
import { addDays, startOfDay } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import { type Caller, period } from '../../../platform/procedure/index.js';
import { TimeZone } from './schema.js';
import type { Settings } from './settings.js';

export const DateInput = z.iso
  .date('Expected a date, such as 2026-03-02')
  .refine((date) => date >= '1970' && date < '2200', 'Expected a year from 1970 to 2199');

export const dateRange = {
  start_date: DateInput.optional().describe('First day, inclusive'),
  end_date: DateInput.optional().describe('Last day, inclusive'),
  timezone: TimeZone.optional().describe("Where days begin. By default the user's setting"),
  ...period,
};
export type DateRange = z.infer<z.ZodObject<typeof dateRange>>;

/** RFC 3339 bounds, `to` exclusive, each undefined when open. */
export interface ZonedPeriod {
  from: string | undefined;
  to: string | undefined;
  zone: string;
}

export async function resolveDates(
  settings: Settings,
  caller: Caller,
  input: DateRange,
): Promise<ZonedPeriod> {
  const { start_date, end_date } = input;
  if (start_date && input.from) throw badRequest('Give start_date or from, not both');
  if (end_date && input.to) throw badRequest('Give end_date or to, not both');
  const zone = input.timezone ?? (await settings.timezoneOf(caller.userId));
  const from = start_date ? formatTimestamp(startOfDay(start_date, zone)) : input.from;
  const to = end_date ? formatTimestamp(startOfDay(addDays(end_date, 1), zone)) : input.to;
  if ((start_date && end_date && end_date < start_date) || (from && to && toMicros(to) < toMicros(from))) {
    throw badRequest(`${end_date ? 'end_date' : 'to'} is before ${start_date ? 'start_date' : 'from'}`);
  }
  return { from, to, zone };
}

import type { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { toMicros } from '../../../domain/time.js';
import { type Caller, period, readPeriod, spellings } from '../../../platform/procedure/index.js';
import type { Settings } from './settings.js';

const { start_date, end_date, timezone } = spellings;

/** A period for a procedure that counts in days, and so needs the zone. */
export const dateRange = { start_date, end_date, timezone, ...period };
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
  const zone = input.timezone ?? (await settings.timezoneOf(caller.userId));
  const { from, to } = await readPeriod(input, async () => zone);
  if (from && to && toMicros(to) < toMicros(from)) throw badRequest('to is before from');
  return { from, to, zone };
}

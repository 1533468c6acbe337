import { ZodObject, ZodOptional, z } from 'zod';
import { addDays, isTimeZone, startOfDay } from '../../domain/calendar.js';
import { badRequest } from '../../domain/errors.js';
import { formatTimestamp, parseTimestamp, toMicros } from '../../domain/time.js';
import type { CallContext } from './gate.js';
import { ignoreFields } from './ignored-input.js';
import { type Period, TimeInput } from './schemas.js';

export const DateInput = z.iso
  .date('Expected a date, such as 2026-03-02')
  .refine((date) => date >= '1970' && date < '2200', 'Expected a year from 1970 to 2199');

export const TimeZone = z
  .string()
  .refine(
    (name) => /^[a-z]/i.test(name) && isTimeZone(name),
    'Expected an IANA time zone, such as Europe/Oslo',
  );

const isDate = (text: string): boolean => DateInput.safeParse(text).success;

export const DateOrTime = z
  .string()
  .refine(
    (text) => isDate(text) || parseTimestamp(text) !== null,
    'Expected a date from 1970 to 2199 or an RFC 3339 time, such as 2026-03-02 or 2026-03-02T06:31:00Z',
  );

/** The other ways to give `from` and `to`. */
export const spellings = {
  start_date: DateInput.optional().describe('First day, inclusive'),
  end_date: DateInput.optional().describe('Last day, inclusive'),
  start: DateOrTime.optional().describe('The first day in your time zone, or the earliest time'),
  end: DateOrTime.optional().describe('The last day, inclusive, or the latest time, exclusive'),
  timezone: TimeZone.optional().describe("Where days begin. By default the user's setting"),
};
export type SpelledPeriod = Period & z.infer<z.ZodObject<typeof spellings>>;

const STARTS = ['start_date', 'start', 'from'] as const;
const ENDS = ['end_date', 'end', 'to'] as const;
export const PERIOD_FIELDS = [...STARTS, ...ENDS];
type Name = (typeof PERIOD_FIELDS)[number];

/** The input with every spelling of the bounds that it has. Undefined when it takes no period. */
export function withSpellings(input: unknown): ZodObject | undefined {
  if (!(input instanceof ZodObject)) return undefined;
  const [from, to] = [input.shape.from, input.shape.to].map(
    (bound) => bound instanceof ZodOptional && bound.unwrap() === TimeInput,
  );
  if (!from && !to) return undefined;
  const names = [...(from ? STARTS : []), ...(to ? ENDS : []), 'timezone'];
  const added = Object.entries(spellings).filter(([name]) => names.includes(name) && !input.shape[name]);
  return input.safeExtend(Object.fromEntries(added));
}

function theOneGiven(input: SpelledPeriod, names: readonly Name[]): Name | undefined {
  const [name, another] = names.filter((one) => input[one] !== undefined);
  if (another) throw badRequest(`Give ${name} or ${another}, not both`);
  return name;
}

/** A period in any spelling, as `from` and `to`. A bound that is open is left out. */
export async function readPeriod(input: SpelledPeriod, usersZone: () => Promise<string>): Promise<Period> {
  const first = theOneGiven(input, STARTS);
  const last = theOneGiven(input, ENDS);
  const instant = async (text: string | undefined, days: number): Promise<string | undefined> =>
    text && isDate(text)
      ? formatTimestamp(startOfDay(addDays(text, days), input.timezone ?? (await usersZone())))
      : text;
  const from = await instant(first && input[first], 0);
  const to = await instant(last && input[last], 1);
  // With `from` and `to` alone, each procedure says itself what a backward period gives.
  if (from && to && (first !== 'from' || last !== 'to')) {
    const length = toMicros(to) - toMicros(from);
    if (first === 'start' || last === 'end') {
      if (length <= 0) throw badRequest(`The end of the period must be after its start: ${first}, ${last}`);
    } else if (length < 0 || (length === 0 && first === 'start_date' && last === 'end_date')) {
      throw badRequest(`${last} is before ${first}`);
    }
  }
  return { ...(from && { from }), ...(to && { to }) };
}

/**
 * Released clients may send two spellings of a bound, of which the procedure read only one. So a spelling that it
 * declares wins, and of two the one that is not `from` or `to`. Those that declare `start_date` always refused two.
 */
function withoutLosers(ctx: CallContext, input: SpelledPeriod, { shape }: ZodObject): SpelledPeriod {
  const kept = { ...input };
  for (const names of [STARTS, ENDS]) {
    const given = names.filter((name) => input[name] !== undefined);
    const [winner, rival] = given.filter((name) => shape[name]);
    if (!winner || (rival && shape.start_date)) continue;
    const losers = given.filter((name) => name !== winner);
    ignoreFields(ctx, losers, `Give this or ${winner}, not both`);
    for (const name of losers) delete kept[name];
  }
  return kept;
}

/** A validated input as its procedure takes it: with only `from` and `to`, and `timezone` if it asks for one. */
export async function inOneSpelling(
  ctx: CallContext,
  input: SpelledPeriod,
  declared: ZodObject,
): Promise<object> {
  const { start_date: _first, end_date: _last, start: _start, end: _end, timezone, ...rest } = input;
  const period = await readPeriod(withoutLosers(ctx, input, declared), () => ctx.gate.timezoneOf(ctx.caller));
  return { ...rest, ...period, ...(timezone && declared.shape.timezone && { timezone }) };
}

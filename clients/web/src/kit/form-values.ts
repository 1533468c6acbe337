import type { Field, Fields, FormValues } from './fields';
import { recordOf, textOf } from './narrow';
import { parseNumber, writeNumber } from './numbers';
import { boundPhrase } from './refusals';
import type { Quantity, Unit } from './units';
import { instantsAt, wallClock } from './zones';

/** What a control holds. */
export type Entry = string | number | boolean | string[];
/** The user's units and zone. */
export type Terms = { unit(quantity: Quantity): Unit; timezone: string; dateTime(iso: string): string };
/** A value, or the rest of a sentence that starts with the field's label. */
export type Reading = { value?: unknown; fault?: string };

function readPath(source: unknown, name: string): unknown {
  return name.split('.').reduce((value, key) => recordOf(value)[key], source);
}

export function initialValue(field: Field, initial: object | undefined): unknown {
  const value = readPath(initial, field.name) ?? recordOf(initial)[field.name];
  return value ?? (field.type === 'switch' ? false : undefined);
}

export function unitOf(field: Field, terms: Terms): Unit | undefined {
  return field.unit ? terms.unit(field.unit) : field.otherUnit;
}

export function toEntry(field: Field, value: unknown, terms: Terms): Entry {
  if (field.type === 'switch') return Boolean(value);
  if (['multi', 'tags', 'vehicles'].includes(field.type))
    return Array.isArray(value) ? value.map(String) : [];
  if (field.type === 'number' && typeof value === 'number') {
    const unit = unitOf(field, terms);
    if (!unit) return writeNumber(value);
    const shown = unit.fromSi(value);
    return Number.isFinite(shown) ? writeNumber(shown, 2) : '';
  }
  if (field.type === 'datetime' && value)
    return wallClock(Date.parse(String(value)), terms.timezone).slice(0, 16);
  return field.type === 'date' ? String(value ?? '').slice(0, 10) : String(value ?? '');
}

function readNumber({ min, max, integer }: Field, text: string, unit: Unit | undefined): Reading {
  const typed = parseNumber(text);
  if (typed === undefined)
    return { fault: `must be a number, written like ${(integer ? 1250 : 1250.5).toLocaleString()}` };
  const exact = unit ? Number(unit.toSi(typed).toPrecision(12)) : typed;
  if (!Number.isFinite(exact)) return { fault: 'must be more than 0' };
  // Whole miles are no whole metres, so only a number that is sent as typed has to be whole.
  if (integer && exact === typed && !Number.isInteger(typed)) return { fault: 'must be a whole number' };
  if (min !== undefined && exact < min) return { fault: boundPhrase('min', min, unit) };
  if (max !== undefined && exact > max) return { fault: boundPhrase('max', max, unit) };
  return { value: integer ? Math.round(exact) : exact };
}

function readCurrency(text: string): Reading {
  const code = text.toUpperCase();
  return Intl.supportedValuesOf('currency').includes(code)
    ? { value: code }
    : { fault: `must be a currency’s code, such as EUR. ${code} is none` };
}

/** In the hour that repeats in autumn, it is the instant nearer to `near`. */
function readInstant({ min, max }: Field, text: string, terms: Terms, near: string | undefined): Reading {
  const { timezone } = terms;
  const wall = Date.parse(`${text}Z`);
  if (Number.isNaN(wall)) return { fault: 'must be a valid date and time' };
  const away = (ms: number) => Math.abs(ms - (near ? Date.parse(near) : 0));
  const [instant] = instantsAt(wall, timezone).sort((a, b) => away(a) - away(b));
  if (instant === undefined) return { fault: `does not exist in ${timezone}, whose clocks skip that time` };
  // The control holds whole minutes, so a limit is rounded inwards.
  const minute = (limit: number, round: (n: number) => number) =>
    terms.dateTime(new Date(round(limit / 60_000) * 60_000).toISOString());
  if (min !== undefined && instant < min) return { fault: `must be ${minute(min, Math.ceil)} or later` };
  if (max !== undefined && instant > max) return { fault: `must be ${minute(max, Math.floor)} or earlier` };
  return { value: new Date(instant).toISOString() };
}

export function fromEntry(field: Field, entry: Entry, terms: Terms, before?: unknown): Reading {
  const option = (text: string) => field.options?.find(({ value }) => String(value) === text)?.value ?? text;
  if (Array.isArray(entry)) return { value: entry.map(field.type === 'vehicles' ? Number : option) };
  const text = String(entry).trim();
  if (entry === '' || (text === '' && ['number', 'currency'].includes(field.type))) return {};
  switch (field.type) {
    case 'number':
      return readNumber(field, text, unitOf(field, terms));
    case 'currency':
      return readCurrency(text);
    case 'datetime':
      return readInstant(field, text, terms, textOf(before));
    case 'vehicle':
      return { value: Number(entry) };
    default:
      return { value: field.type === 'select' ? option(String(entry)) : entry };
  }
}

export function isBlank(value: unknown): boolean {
  return value == null || value === '' || (Array.isArray(value) && value.length === 0);
}

/** A blank field is left out, unless `blank` is null. */
export function collect(fields: Fields, read: (field: Field) => unknown, blank?: null): FormValues {
  const values: FormValues = {};
  for (const field of fields) {
    const value = isBlank(read(field)) ? blank : read(field);
    if (value === undefined) continue;
    const keys = field.name.split('.');
    let parent = values;
    for (const key of keys.slice(0, -1)) {
      const child = recordOf(parent[key]);
      parent[key] = child;
      parent = child;
    }
    parent[keys.at(-1) ?? field.name] = value;
  }
  return values;
}

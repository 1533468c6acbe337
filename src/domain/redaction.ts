import { findSensitive, type Kind, kindOfField, type Span, wordsOf } from './redaction-patterns.js';
import type { Json } from './signals/types.js';

export interface Redacted {
  kind: Kind;
  value: string;
}

const LABELS: Record<Kind, string> = {
  vin: 'VIN',
  coordinate: 'COORD',
  address: 'PLACE',
  email: 'EMAIL',
  label: 'LABEL',
};
const NAME = `(?:${Object.values(LABELS).join('|')})_\\d+`;
/** Small models drop the brackets. */
const PLACEHOLDER = new RegExp(`\\[(${NAME})\\]|\\b(${NAME})\\b`, 'g');
const UNFINISHED = /\[?[A-Z][A-Z_\d]{0,15}$|\[$/;
/** From this length on, a value inside a longer word is no coincidence. */
const DISTINCTIVE = 8;
const DECIMALS = /\.\d{4}/g;
/** Keys whose meaning is that of the object around them. */
const NAME_KEYS = new Set(['name', 'display_name', 'label']);
const VALUE_KEYS = new Set([
  'value',
  'values',
  'previous',
  'old_value',
  'new_value',
  'min',
  'max',
  'avg',
  'first',
  'last',
]);

const isObject = (value: Json | undefined): value is Record<string, Json> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** In `{field: 'DestinationName', value}`, a sibling says what the value is. */
function kindOfSignal(object: Json | undefined): Kind | undefined {
  if (!isObject(object)) return undefined;
  const field = object.field ?? object.signal ?? ('value' in object ? object.name : undefined);
  return typeof field === 'string' ? kindOfField(field) : undefined;
}

function describesPlace(object: Record<string, Json>): boolean {
  // Every alert rule has a `geofence_id`, mostly null.
  return Object.entries(object).some(
    ([key, value]) =>
      /^(?:lat|latitude|address)$/.test(key) || (/^(?:geofence|place)_id$/.test(key) && value !== null),
  );
}

/** Null for a value that could as well be any number or letter in a text. */
function matcherFor({ kind, value }: Redacted): RegExp | null {
  if (kind === 'coordinate' ? !/\.\d{3}|°/.test(value) : !/\p{L}.|.\p{L}|\d\.\d{3}/u.test(value)) return null;
  // Errors and alerts quote a value as JSON.
  const forms = new Set([JSON.stringify(value).slice(1, -1), value]);
  const literal = `(?:${[...forms].map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|')})`;
  // A model may join a placeholder to a word, which comes back restored in the history or in an error.
  if (value.length >= DISTINCTIVE) return new RegExp(literal, 'giu');
  // Only scripts that put spaces between words have a boundary to ask for.
  const letter = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\d]';
  // "Work" is a place, and "work" a verb.
  return new RegExp(`(?<!${letter})${literal}(?!${letter})`, value.length > 4 ? 'giu' : 'gu');
}

/** Swaps private values for placeholders and back. The same values in the same order get the same ones. */
export class Redactor {
  readonly values: Redacted[] = [];
  private readonly names = new Map<string, string>();
  private readonly byName = new Map<string, Redacted>();
  private readonly matchers: { kind: Kind; pattern: RegExp }[] = [];
  /** By their first four decimals: there are too many for a matcher each. */
  private readonly coordinates = new Map<string, string[]>();
  private readonly counts: Record<Kind, number> = { vin: 0, coordinate: 0, address: 0, email: 0, label: 0 };

  /** A `watched` value gets a placeholder only once a text holds it. */
  constructor(known: readonly Redacted[] = [], watched: readonly Redacted[] = []) {
    for (const { kind, value } of known) this.hide(kind, value);
    for (const entry of watched) this.watch(entry);
  }

  text(text: string): string {
    const spans = findSensitive(text);
    for (const { kind, pattern } of this.matchers)
      for (const { index, 0: match } of text.matchAll(pattern))
        spans.push({ kind, start: index, end: index + match.length });
    for (const { index, 0: decimals } of text.matchAll(DECIMALS))
      for (const value of this.coordinates.get(decimals) ?? []) {
        const start = index - value.indexOf('.');
        if (start >= 0 && text.startsWith(value, start))
          spans.push({ kind: 'coordinate', start, end: start + value.length });
      }
    const taken = [...text.matchAll(PLACEHOLDER)];
    const fresh = spans.filter(
      ({ start, end }) => !taken.some(({ index, 0: match }) => start >= index && end <= index + match.length),
    );
    let result = '';
    let position = 0;
    for (const { kind, start, end } of merge(fresh)) {
      result += text.slice(position, start) + this.hide(kind, text.slice(start, end));
      position = end;
    }
    return result + text.slice(position);
  }

  /** `request` is what was asked for, which may name the signal that the values are of. */
  json(value: Json, request?: Json): Json {
    // Fields first, so that a text is searched for the values of later fields too.
    return mapStrings(this.fields(value, undefined, kindOfSignal(request)), (text) => this.text(text), true);
  }

  restore(text: string): string {
    return text.replace(
      PLACEHOLDER,
      (match, bracketed, bare) => this.byName.get(bracketed ?? bare)?.value ?? match,
    );
  }

  restoreJson(value: Json): Json {
    return mapStrings(
      value,
      (text) => {
        const restored = this.restore(text);
        const isNumber = /^\[?COORD_\d+\]?$/.test(text) && Number.isFinite(Number(restored));
        return isNumber ? Number(restored) : restored;
      },
      false,
    );
  }

  private fields(value: Json, kind: Kind | undefined, signal: Kind | undefined): Json {
    if (Array.isArray(value)) return value.map((item) => this.fields(item, kind, signal));
    if (isObject(value)) {
      const inner = kindOfSignal(value) ?? signal;
      const isPlace = kind === 'address' || kind === 'coordinate' || describesPlace(value);
      const kindOf = (key: string): Kind | undefined => {
        if (kind === 'label' || (key === 'labels' && isObject(value[key]))) return 'label';
        if (NAME_KEYS.has(wordsOf(key))) return isPlace ? 'address' : undefined;
        return VALUE_KEYS.has(key) ? (kind ?? inner) : kindOfField(key);
      };
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.fields(item, kindOf(key), inner)]),
      );
    }
    if (typeof value === 'number') return kind === 'coordinate' ? this.hide(kind, String(value)) : value;
    if (!kind || typeof value !== 'string' || !value.trim() || this.byName.has(value.replace(/^\[|\]$/g, '')))
      return value;
    return this.hide(kind === 'coordinate' && !/^[-+]?\d/.test(value) ? 'address' : kind, value);
  }

  private hide(kind: Kind, value: string): string {
    const key = `${kind} ${value.toLowerCase()}`;
    let name = this.names.get(key);
    if (!name) {
      const entry = { kind, value };
      name = `${LABELS[kind]}_${++this.counts[kind]}`;
      this.names.set(key, name);
      this.byName.set(name, entry);
      this.values.push(entry);
      this.watch(entry);
    }
    return `[${name}]`;
  }

  private watch(entry: Redacted): void {
    const decimals = entry.kind === 'coordinate' && /^-?\d+(\.\d{4})\d*$/.exec(entry.value)?.[1];
    if (decimals) {
      this.coordinates.set(decimals, [...(this.coordinates.get(decimals) ?? []), entry.value]);
      return;
    }
    const pattern = matcherFor(entry);
    if (pattern) this.matchers.push({ kind: entry.kind, pattern });
  }
}

/** Overlapping finds become one, so that no part of either is left. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

function mapStrings(value: Json, change: (text: string) => Json, keysToo: boolean): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, keysToo));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      keysToo && !/^[a-z_]+$/.test(key) ? String(change(key)) : key,
      mapStrings(item, change, keysToo),
    ]),
  );
}

/** Restores a text that arrives in pieces, holding back what may be the start of a placeholder. */
export class StreamRestorer {
  private held = '';

  constructor(private readonly redactor: Pick<Redactor, 'restore'>) {}

  push(piece: string): string {
    const text = this.held + piece;
    this.held = UNFINISHED.exec(text)?.[0] ?? '';
    return this.redactor.restore(text.slice(0, text.length - this.held.length));
  }

  end(): string {
    return this.redactor.restore(this.held);
  }
}

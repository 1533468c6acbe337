import { formatTimestamp, parseTimestamp } from '../time.js';
import { NEWER_FIELDS } from './fields.js';
import { describe, isObject, type JsonObject } from './json.js';
import { ALERT_PREFIX, ERROR_PREFIX, eventField, isVin } from './names.js';
import { isEmptyObject, unwrap } from './typed-value.js';
import { Refusal } from './types.js';

/** One reading as it came: unchecked, and in the vendor's units. */
export interface RawSignal {
  vin?: unknown;
  field?: unknown;
  value?: unknown;
  ts?: unknown;
}

type Flattener = (item: JsonObject, record: JsonObject) => RawSignal[];

/** Far above what a car sends. Each item costs a reading or a refusal, however short it is. */
const MAX_ITEMS = 50_000;

const LISTS: Record<string, Flattener> = { data: flattenDatum, alerts: flattenAlert, errors: flattenError };

/** The readings of `{vin, field, value, ts}` or of a whole vendor record. */
export function flattenEntry(json: unknown): RawSignal[] | Refusal {
  return isObject(json) && ('field' in json || 'value' in json) ? [json] : flattenRecord(json);
}

/** Splits one of the vendor's records (V, connectivity, alerts or errors) into its readings. */
export function flattenRecord(json: unknown): RawSignal[] | Refusal {
  if (!isObject(json)) return new Refusal('malformed', `Expected a JSON object, but got ${describe(json)}.`);
  const { vin, createdAt } = json;
  const refuse = (reason: string): Refusal => new Refusal('malformed', reason, isVin(vin) ? vin : null);
  for (const [key, flatten] of Object.entries(LISTS)) {
    const items = json[key];
    if (items === undefined) continue;
    if (!Array.isArray(items))
      return refuse(`A record's ${key} must be an array, but got ${describe(items)}.`);
    if (items.length > MAX_ITEMS) return refuse(`A record's ${key} has over ${MAX_ITEMS} items.`);
    // An item that is no object yields a reading without a field, which is then refused on its own.
    return items.flatMap((item) => flatten(isObject(item) ? item : {}, json));
  }
  if ('status' in json) return [{ vin, field: 'Connectivity', value: json.status, ts: createdAt }];
  return refuse('Expected {vin, field, value, ts}, or a vendor record with data, status, alerts or errors.');
}

function flattenDatum({ key, value }: JsonObject, { vin, createdAt }: JsonObject): RawSignal[] {
  // A field that is newer than the vendor's server has its number for a name.
  const field = typeof key === 'number' ? (NEWER_FIELDS.get(key) ?? String(key)) : key;
  return [{ vin, field, value: isEmptyObject(value) ? null : unwrap(value), ts: createdAt }];
}

/** An ended alert also yields its start, so that history is whole even if the start was never heard. */
function flattenAlert(alert: JsonObject, { vin, createdAt }: JsonObject): RawSignal[] {
  const field = namedField(ALERT_PREFIX, alert.name);
  const started_at = alert.startedAt ?? createdAt;
  const ended_at = alert.endedAt ?? null;
  const value = { active: true, started_at, ended_at: null, audiences: alert.audiences ?? [] };
  const start = { vin, field, value, ts: started_at };
  if (ended_at === null) return [start];
  return [
    start,
    { vin, field, value: { ...value, active: false, ended_at }, ts: after(started_at, ended_at) },
  ];
}

/** An end in the same instant as its start would be a duplicate, and the alert would stay active. */
function after(start: unknown, end: unknown): unknown {
  const from = typeof start === 'string' ? parseTimestamp(start) : null;
  const to = typeof end === 'string' ? parseTimestamp(end) : null;
  return from !== null && to !== null && to <= from ? formatTimestamp(from + 1) : end;
}

function flattenError({ name, body, tags, createdAt }: JsonObject, record: JsonObject): RawSignal[] {
  const field = namedField(ERROR_PREFIX, name);
  const value = { body: body ?? '', tags: tags ?? {} };
  return [{ vin: record.vin, field, value, ts: createdAt ?? record.createdAt }];
}

function namedField(prefix: string, name: unknown): unknown {
  return typeof name === 'string' && name !== '' ? eventField(prefix, name) : name;
}

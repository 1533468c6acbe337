import type { Field, Fields, FormValues } from './fields';
import { recordOf } from './narrow';
import type { Unit } from './units';

/** What a control holds. */
export type Entry = string | number | boolean | string[];

function readPath(source: unknown, name: string): unknown {
  return name.split('.').reduce((value, key) => recordOf(value)[key], source);
}

export function initialValue(field: Field, initial: object | undefined): unknown {
  const value = readPath(initial, field.name) ?? recordOf(initial)[field.name];
  return value ?? (field.type === 'switch' ? false : undefined);
}

export function toEntry(field: Field, value: unknown, unit: Unit | undefined): Entry {
  if (field.type === 'switch') return Boolean(value);
  if (field.type === 'multi' || field.type === 'tags' || field.type === 'vehicles')
    return Array.isArray(value) ? value.map(String) : [];
  if (unit && typeof value === 'number') return Number(unit.fromSi(value).toFixed(2));
  return field.type === 'date' ? String(value ?? '').slice(0, 10) : String(value ?? '');
}

export function fromEntry(field: Field, entry: Entry, unit: Unit | undefined): unknown {
  const option = (text: string) => field.options?.find(({ value }) => String(value) === text)?.value ?? text;
  if (Array.isArray(entry)) return field.type === 'vehicles' ? entry.map(Number) : entry.map(option);
  if (entry === '') return undefined;
  if (field.type === 'vehicle') return Number(entry);
  if (field.type === 'number') return unit ? Number(unit.toSi(Number(entry)).toPrecision(12)) : Number(entry);
  return field.type === 'select' ? option(String(entry)) : entry;
}

export function isBlank(value: unknown): boolean {
  return value == null || value === '' || (Array.isArray(value) && value.length === 0);
}

export function collect(fields: Fields, read: (field: Field) => unknown): FormValues {
  const values: FormValues = {};
  for (const field of fields) {
    const value = read(field);
    if (isBlank(value)) continue;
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

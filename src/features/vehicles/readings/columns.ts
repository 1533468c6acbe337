import { z } from 'zod';
import { asBoolean, asNumber, asText, firstNumber } from '../../../domain/signals/readings.js';
import type { FieldName, Values } from '../../../domain/signals/types.js';
import type { FrameShape } from '../../../signals/index.js';

/** One field of a reading: its type in the API, the signals behind it, and how it follows from them. */
export interface Column extends FrameShape {
  schema: z.ZodType;
  read(values: Values): unknown;
}

export function derived(
  schema: z.ZodType,
  description: string,
  anchors: readonly FieldName[],
  read: Column['read'],
): Column {
  return { schema: schema.nullable().describe(description), anchors, carried: [], read };
}

/** The first of the fields that has a value. */
export function measure(unit: string, ...fields: FieldName[]): Column {
  return derived(z.number(), unit, fields, (values) => firstNumber(fields, (field) => values[field]));
}

export function text(field: FieldName, read = asText): Column {
  return derived(z.string(), `The signal ${field}`, [field], (values) => read(values[field]));
}

export function flag(field: FieldName): Column {
  return derived(z.boolean(), `The signal ${field}`, [field], (values) => asBoolean(values[field]));
}

/** Whether a signal has any value but the one that means "off". */
export function unless(field: FieldName, off: string | boolean): Column {
  return derived(z.boolean(), `${field} is not ${off}`, [field], (values) => {
    const value = values[field] ?? null;
    return value === null ? null : value !== off;
  });
}

/** The names that are set in a signal made of flags. */
export function raised(field: FieldName): Column {
  return derived(z.array(z.string()), `What is set in ${field}`, [field], (values) => {
    const flags = values[field];
    if (typeof flags !== 'object' || flags === null) return null;
    return Object.entries(flags).flatMap(([name, set]) => (set ? [name] : []));
  });
}

export function power(volts: FieldName, amps: FieldName): Column {
  return derived(z.number(), `W, as ${volts} times ${amps}`, [volts, amps], (values) => {
    const [voltage, current] = [asNumber(values[volts]), asNumber(values[amps])];
    return voltage === null || current === null ? null : voltage * current;
  });
}

export function highest(unit: string, ...fields: FieldName[]): Column {
  return derived(z.number(), `${unit}, the highest of ${fields.join(', ')}`, fields, (values) => {
    const known = fields.flatMap((field) => asNumber(values[field]) ?? []);
    return known.length > 0 ? Math.max(...known) : null;
  });
}

/** A column whose changes make no row of their own. */
export function carried(column: Column): Column {
  return { ...column, anchors: [], carried: column.anchors };
}

/** For clients that expect the field. */
export function unreported(schema: z.ZodType): Column {
  return derived(schema, 'Always null: no signal carries it', [], () => null);
}

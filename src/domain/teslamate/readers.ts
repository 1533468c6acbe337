import { isObject } from '../signals/index.js';
import { asBoolean, asNumber, asText, heldIn } from '../signals/readings.js';
import type { FieldName, Json } from '../signals/types.js';
import type { Micros } from '../time.js';
import type { StatusInput } from './input.js';

/** Gives null for what is unknown. */
export type Reader<Value = Json> = (car: StatusInput) => Value | null;

export const round = (value: number | null, decimals = 0): number | null =>
  value === null ? null : Number(value.toFixed(decimals)) + 0;

/** When the car last sent any of these fields. */
export function sentAt(car: StatusInput, ...fields: FieldName[]): Micros {
  return Math.max(...fields.map((field) => car.signals.get(field)?.ts ?? 0));
}

export const isAsleep = (car: StatusInput): boolean => car.vehicle.state === 'asleep';

/** A car may fall asleep without sending that something has stopped. */
export function whileAwake<Value>(read: Reader<Value>, asleep: Value): Reader<Value> {
  return (car) => (isAsleep(car) ? asleep : read(car));
}

/** `unit` is the size of the published unit in SI. */
export function number(field: FieldName, unit = 1, decimals = 0): Reader<number> {
  return (car) => {
    const value = asNumber(heldIn(car.signals, field));
    return value === null ? null : round(value / unit, decimals);
  };
}

export function text(field: FieldName): Reader<string> {
  return (car) => asText(heldIn(car.signals, field));
}

export function flag(field: FieldName): Reader<boolean> {
  return (car) => asBoolean(heldIn(car.signals, field));
}

export function anyOtherThan(resting: string, ...fields: FieldName[]): Reader<boolean> {
  return (car) => {
    const known = fields.map((field) => text(field)(car)).filter((value) => value !== null);
    return known.length > 0 ? known.some((value) => value !== resting) : null;
  };
}

export function anyMember(field: FieldName, ...members: string[]): Reader<boolean> {
  return (car) => {
    const flags = heldIn(car.signals, field);
    return isObject(flags) ? members.some((member) => flags[member] === true) : null;
  };
}

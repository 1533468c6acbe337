import { HOUR, type Micros } from '../time.js';

/** A held value summed over time, such as watts to watt-hours. */
export type Integral = { valueHours: number; span: Micros };

export const EMPTY_INTEGRAL: Integral = { valueHours: 0, span: 0 };

export function integrate(integral: Integral, value: number | null, span: Micros): Integral {
  if (value === null) return integral;
  return { valueHours: integral.valueHours + (value * span) / HOUR, span: integral.span + span };
}

export function total({ valueHours, span }: Integral): number | null {
  return span > 0 ? valueHours : null;
}

export function mean({ valueHours, span }: Integral): number | null {
  return span > 0 ? (valueHours * HOUR) / span : null;
}

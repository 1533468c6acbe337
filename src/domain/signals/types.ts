import type { Micros } from '../time.js';
import type { FIELDS } from './fields.js';

/** For names in source code. Those that come from a car or a user are strings, since unknown fields are kept. */
export type FieldName = { [Group in keyof typeof FIELDS]: keyof (typeof FIELDS)[Group] }[keyof typeof FIELDS];

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type Coordinates = { latitude: number; longitude: number };

/** In SI units. Enums are the vendor's spelling without its prefix: "D", "Charging". Null is "no value". */
export type SignalValue = Json;

/** What the fields held at one time. */
export type Values = Partial<Record<FieldName, SignalValue>>;

/** One reading of a known vehicle. */
export interface Sample {
  field: string;
  value: SignalValue;
  ts: Micros;
}

/** One decoded reading, ready for the log. */
export interface Signal extends Sample {
  vin: string;
}

export type RefusalCode =
  | 'missing_ts'
  | 'invalid_ts'
  | 'invalid_vin'
  | 'invalid_field'
  | 'invalid_value'
  | 'invalid_topic'
  | 'malformed'
  | 'too_large';

/** Why an input is not a signal. The reason is a sentence for a person, and is safe to store. */
export class Refusal {
  constructor(
    readonly code: RefusalCode,
    readonly reason: string,
    /** Set when the input named a valid VIN. */
    readonly vin: string | null = null,
  ) {}
}

import { SIGNALS, type SignalSpec } from './catalogue.js';
import { DOORS, flagsReader, readAlert, readError, readLocation, TIRES } from './compounds.js';
import { describe, storable } from './json.js';
import { ALERT_PREFIX, ERROR_PREFIX, isFieldName, MAX_FIELD_LENGTH } from './names.js';
import { enumReader, meansNoValue, readBoolean, readNumber, readTime } from './scalars.js';
import { isEmptyObject, unwrap } from './typed-value.js';
import { Refusal, type SignalValue } from './types.js';
import { UNITS } from './units.js';

interface Decoder {
  /** Completes "FIELD must be …". */
  expected: string;
  /** Undefined when the value does not fit. */
  read(raw: unknown): unknown;
}

const UNITLESS = { factor: 1, limit: 1e12 };
const RANGES = new Set(['RatedRange', 'IdealBatteryRange', 'EstBatteryRange']);

/** A car that lacks a range reports 999 miles. Loggers round that, in kilometres, to anything from 1,598 to 1,610. */
export function isRangePlaceholder(field: string, metres: number): boolean {
  return RANGES.has(field) && metres >= 1_595_000 && metres <= 1_610_000;
}

/** Reads `{}` and the spellings of "no value" as null, unless they mean something to the reader. */
function nullable(expected: string, read: Decoder['read']): Decoder {
  return {
    expected,
    read: (raw) => {
      const value = read(raw);
      return value === undefined && (meansNoValue(raw) || isEmptyObject(raw)) ? null : value;
    },
  };
}

function numberDecoder({ name, sourceUnit }: SignalSpec): Decoder {
  const { factor, limit } = sourceUnit ? UNITS[sourceUnit] : UNITLESS;
  const least = name === 'Odometer' ? 0 : -limit;
  return nullable(`a number from ${least} to ${limit}${sourceUnit ? ` ${sourceUnit}` : ''}`, (raw) => {
    const value = readNumber(raw);
    if (value === undefined || value < least || value > limit) return undefined;
    return isRangePlaceholder(name, value * factor) ? null : value * factor;
  });
}

function readText(raw: unknown): string | null | undefined {
  // "Unknown" may be a song or a car's name, so only the vendor's own marker is no value here.
  if (typeof raw === 'string') return raw === '<invalid>' ? null : raw;
  return typeof raw === 'boolean' || Number.isFinite(raw) ? String(raw) : undefined;
}

function decoderFor(spec: SignalSpec): Decoder {
  if (spec.enumName) {
    return nullable(`a name such as ${spec.values[0]}`, enumReader(spec.enumName, spec.values));
  }
  switch (spec.type) {
    case 'number':
      return numberDecoder(spec);
    case 'boolean':
      return nullable('true or false', readBoolean);
    case 'time':
      return nullable('an epoch number, a time of day or a date', readTime);
    case 'location':
      return nullable('{latitude, longitude} within ±90 and ±180 degrees', readLocation);
    case 'doors':
      return nullable(`flags named ${DOORS.join(', ')}`, flagsReader(DOORS));
    case 'tires':
      return nullable(`flags named ${TIRES.join(', ')}`, flagsReader(TIRES));
    default:
      return nullable('text', readText);
  }
}

const DECODERS = new Map([...SIGNALS].map(([name, spec]) => [name, decoderFor(spec)]));
const ALERT: Decoder = { expected: '{active, started_at, ended_at, audiences}', read: readAlert };
const ERROR: Decoder = { expected: '{body, tags}', read: readError };

/** Turns a value in the vendor's units and spellings into the one that is stored. Never throws. */
export function decodeValue(field: string, raw: unknown): SignalValue | Refusal {
  const decoder = DECODERS.get(field);
  if (decoder) return decodeWith(decoder, field, unwrap(raw));
  if (!isFieldName(field)) return refuseField(field);
  if (field.startsWith(ALERT_PREFIX)) return decodeWith(ALERT, field, raw);
  if (field.startsWith(ERROR_PREFIX)) return decodeWith(ERROR, field, raw);
  return storable(field, raw);
}

function decodeWith(decoder: Decoder, field: string, raw: unknown): SignalValue | Refusal {
  const value = raw === null || raw === undefined ? raw : decoder.read(raw);
  if (value !== undefined) return storable(field, value);
  return new Refusal('invalid_value', `${field} must be ${decoder.expected}, but got ${describe(raw)}.`);
}

export function refuseField(field: unknown, vin: string | null = null): Refusal {
  return new Refusal(
    'invalid_field',
    `The field must be a name of up to ${MAX_FIELD_LENGTH} characters, not reserved and without /, +, #, outer spaces or control characters, but got ${describe(field)}.`,
    vin,
  );
}

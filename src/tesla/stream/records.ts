// The messages of Tesla's `protos/`, read into the JSON that Tesla's server publishes.
import { NAMES } from './names.js';
import {
  bool,
  converted,
  double,
  enumeration,
  float,
  int32,
  int64,
  type JsonMessage,
  type MessageType,
  message,
  oneOf,
  repeated,
  string,
  type Type,
} from './proto-json.js';
import { repairAlertTime, repairDatum } from './repairs.js';

/** RFC 3339 with 0, 3, 6 or 9 decimals. An impossible time is spelled out, for its dead letter to show. */
function formatTime({ seconds, nanos }: JsonMessage): string {
  const date = new Date(Number(seconds) * 1000);
  const fraction = Number(nanos);
  if (Number.isNaN(date.getTime()) || fraction < 0 || fraction >= 1e9) return `${seconds} s ${nanos} ns`;
  const decimals = `.${String(fraction).padStart(9, '0')}`.replace(/\.?(?:000)+$/, '');
  return `${date.toISOString().slice(0, -5)}${decimals}Z`;
}

function flags(...names: string[]): Type {
  return message(Object.fromEntries(names.map((name, index) => [index + 1, [name, bool]])));
}

const Instant = message({ 1: ['seconds', int64], 2: ['nanos', int32] });
const Timestamp = converted(Instant, formatTime);
const AlertTime = converted(Instant, (time) => formatTime(repairAlertTime(time)));

/** The types of `Value`'s members, apart from the enums. */
const VALUE_TYPES: Record<string, Type> = {
  string,
  int32,
  int64,
  float,
  double,
  bool,
  LocationValue: message({ 1: ['latitude', double], 2: ['longitude', double] }),
  Time: message({ 1: ['hour', int32], 2: ['minute', int32], 3: ['second', int32] }),
  Doors: flags('DriverFront', 'DriverRear', 'PassengerFront', 'PassengerRear', 'TrunkFront', 'TrunkRear'),
  TireLocation: flags(
    'frontLeft',
    'frontRight',
    'rearLeft',
    'rearRight',
    'semiMiddleAxleLeft2',
    'semiMiddleAxleRight2',
    'semiRearAxleLeft',
    'semiRearAxleRight',
    'semiRearAxleLeft2',
    'semiRearAxleRight2',
  ),
};

const Value = oneOf(
  Object.fromEntries(
    Object.entries(NAMES.valueMembers).map(([number, { json, type }]) => [
      number,
      [json, VALUE_TYPES[type] ?? enumeration(NAMES.enums[type] ?? {})],
    ]),
  ),
);

const Datum = converted(message({ 1: ['key', enumeration(NAMES.fields)], 2: ['value', Value] }), repairDatum);

const Alert = message({
  1: ['name', string],
  2: ['audiences', repeated(enumeration(['Unknown', 'Customer', 'Service', 'ServiceFix']))],
  3: ['startedAt', AlertTime],
  4: ['endedAt', AlertTime],
});

const Tag = message({ 1: ['key', string], 2: ['value', string] });
const VehicleError = converted(
  message({
    1: ['createdAt', Timestamp],
    2: ['name', string],
    3: ['tags', repeated(Tag)],
    4: ['body', string],
  }),
  (error) => ({
    ...error,
    tags: Object.fromEntries((error.tags as JsonMessage[]).map(({ key, value }) => [key, value])),
  }),
);

const COMMON = { 2: ['createdAt', Timestamp], 3: ['vin', string] } as const;

/** By topic. Connectivity is not among them: that is for the server to tell. */
const RECORDS = new Map<string, MessageType>([
  ['V', message({ 1: ['data', repeated(Datum)], ...COMMON, 4: ['isResend', bool] })],
  ['alerts', message({ 1: ['alerts', repeated(Alert)], ...COMMON })],
  ['errors', message({ 1: ['errors', repeated(VehicleError)], ...COMMON })],
]);

/**
 * Null for a topic without records. Throws when the payload is not the topic's protobuf.
 * `vin` is the certificate's, and replaces whatever the payload claims.
 */
export function decodeRecord(topic: string, payload: Uint8Array, vin: string): JsonMessage | null {
  const record = RECORDS.get(topic)?.decode(payload);
  if (record) record.vin = vin;
  return record ?? null;
}

import { readFileSync } from 'node:fs';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { Builder, ByteBuffer } from 'flatbuffers';
import { isObject, type RawSignal } from '../../domain/signals/index.js';
import { type Micros, SECOND } from '../../domain/time.js';
import { packagePath } from '../../platform/package.js';

interface Names {
  fields: Record<string, string>;
  valueMembers: Record<string, { type: string }>;
  enums: Record<string, Record<string, string>>;
}

const { Varint, Bit64, LengthDelimited } = WireType;
const STREAM = 4;
const ACKNOWLEDGEMENT = 5;
const DOORS = ['DriverFront', 'DriverRear', 'PassengerFront', 'PassengerRear', 'TrunkFront', 'TrunkRear'];
const TIRES = ['frontLeft', 'frontRight', 'rearLeft', 'rearRight'];

const names: Names = JSON.parse(readFileSync(packagePath('third-party/tesla/telemetry-names.json'), 'utf8'));
const FIELD_NUMBERS = new Map(Object.entries(names.fields).map(([number, name]) => [name, Number(number)]));
/** By an enum value's name, the member of `Value` that carries it, and its number. */
const ENUM_VALUES = new Map(
  Object.entries(names.valueMembers).flatMap(([member, { type }]) =>
    Object.entries(names.enums[type] ?? {}).map(([number, name]) => [name, [+member, +number]] as const),
  ),
);

export const isStreamable = ({ field }: RawSignal): boolean => FIELD_NUMBERS.has(String(field));

function writeFlags(
  writer: BinaryWriter,
  member: number,
  keys: string[],
  flags: Record<string, unknown>,
): void {
  writer.tag(member, LengthDelimited).fork();
  for (const [index, key] of keys.entries()) if (flags[key]) writer.tag(index + 1, Varint).bool(true);
  writer.join();
}

function writeValue(writer: BinaryWriter, value: unknown): void {
  const [member, number = 0] = ENUM_VALUES.get(String(value)) ?? [];
  if (member) writer.tag(member, Varint).int32(number);
  else if (typeof value === 'string') writer.tag(1, LengthDelimited).string(value);
  else if (typeof value === 'number') writer.tag(5, Bit64).double(value);
  else if (typeof value === 'boolean') writer.tag(6, Varint).bool(value);
  else if (!isObject(value)) writer.tag(10, Varint).bool(true);
  else if ('latitude' in value) {
    writer.tag(7, LengthDelimited).fork();
    writer.tag(1, Bit64).double(Number(value.latitude)).tag(2, Bit64).double(Number(value.longitude)).join();
  } else if ('DriverFront' in value) writeFlags(writer, 21, DOORS, value);
  else writeFlags(writer, 39, TIRES, value);
}

function encodePayload(at: Micros, signals: readonly RawSignal[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const { field, value } of signals) {
    writer.tag(1, LengthDelimited).fork();
    writer.tag(1, Varint).int32(FIELD_NUMBERS.get(String(field)) ?? 0);
    writeValue(writer.tag(2, LengthDelimited).fork(), value);
    writer.join().join();
  }
  writer.tag(2, LengthDelimited).fork();
  writer.tag(1, Varint).int64(Math.floor(at / SECOND));
  writer.tag(2, Varint).int32((at % SECOND) * 1000);
  return writer.join().finish();
}

/** One record of the topic `V`, in its envelope. */
export function encodeFrame(
  vin: string,
  txid: string,
  at: Micros,
  signals: readonly RawSignal[],
): Uint8Array {
  const builder = new Builder();
  const table = (slots: (number | undefined)[], addNumber: () => void): number => {
    builder.startObject(slots.length);
    for (const [slot, offset] of slots.entries()) builder.addFieldOffset(slot, offset ?? 0, 0);
    addNumber();
    return builder.endObject();
  };
  const text = (value: string | Uint8Array): number => builder.createString(value);
  const parts = [`vehicle_device.${vin}`, encodePayload(at, signals), 'vehicle_device', vin].map(text);
  const message = table([undefined, ...parts], () => builder.addFieldInt32(0, Math.floor(at / SECOND), 0));
  builder.finish(
    table([text(txid), text('V'), undefined, message], () => builder.addFieldInt8(2, STREAM, 0)),
  );
  return builder.asUint8Array().slice();
}

/** The txid that a reply acknowledges. Null for any other reply. */
export function acknowledgedBy(reply: Uint8Array): string | null {
  const buffer = new ByteBuffer(reply);
  const root = buffer.readUint32(0);
  const [txid, type] = [buffer.__offset(root, 4), buffer.__offset(root, 8)];
  return txid && type && buffer.readUint8(root + type) === ACKNOWLEDGEMENT
    ? String(buffer.__string(root + txid))
    : null;
}

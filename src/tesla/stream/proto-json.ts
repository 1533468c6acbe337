// Describes protobuf messages so that they decode straight to protobuf's standard JSON, with defaults written out.
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import type { Json } from '../../domain/signals/index.js';

export type JsonMessage = { [name: string]: Json };

export interface Type<Value = Json> {
  wire: WireType;
  /** What stands for a field that is not on the wire. */
  absent: Json;
  repeated?: true;
  read(reader: BinaryReader): Value;
}

type Fields = Record<number, readonly [name: string, type: Type]>;

const { Varint, Bit32, Bit64, LengthDelimited } = WireType;

const finite = (value: number): Json => (Number.isFinite(value) ? value : String(value));

/** The shortest decimal that means the same 32 bits: 71.3, not 71.30000305. */
function shortest(value: number): number {
  for (let digits = 6; digits <= 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

export const string: Type = { wire: LengthDelimited, absent: '', read: (reader) => reader.string() };
export const bool: Type = { wire: Varint, absent: false, read: (reader) => reader.bool() };
export const int32: Type = { wire: Varint, absent: 0, read: (reader) => reader.int32() };
export const int64: Type = { wire: Varint, absent: '0', read: (reader) => String(reader.int64()) };
export const float: Type = { wire: Bit32, absent: 0, read: (reader) => finite(shortest(reader.float())) };
export const double: Type = { wire: Bit64, absent: 0, read: (reader) => finite(reader.double()) };

/** A value without a name keeps its number. */
export function enumeration(names: Record<number, string>): Type {
  const nameOf = (number: number): Json => names[number] ?? number;
  return { wire: Varint, absent: nameOf(0), read: (reader) => nameOf(reader.int32()) };
}

export function repeated(type: Type): Type {
  return { ...type, repeated: true };
}

export function converted<Value>(type: Type<Value>, convert: (value: Value) => Json): Type {
  return { ...type, read: (reader) => convert(type.read(reader)) };
}

function endOfPart(reader: BinaryReader): number {
  const length = reader.uint32();
  if (length > reader.len - reader.pos) throw new RangeError('a part runs past the end');
  return reader.pos + length;
}

function expectEnd(reader: BinaryReader, end: number): void {
  if (reader.pos !== end) throw new RangeError('a field runs past the end of its message');
}

export interface MessageType extends Type<JsonMessage> {
  /** Throws when the bytes are no such message. Fields that it does not know are passed over. */
  decode(bytes: Uint8Array): JsonMessage;
}

function delimited(readUntil: (reader: BinaryReader, end: number) => JsonMessage): MessageType {
  return {
    wire: LengthDelimited,
    absent: null,
    read: (reader) => readUntil(reader, endOfPart(reader)),
    decode: (bytes) => readUntil(new BinaryReader(bytes), bytes.length),
  };
}

export function message(fields: Fields): MessageType {
  const all = Object.values(fields);
  const defaults = Object.fromEntries(all.map(([name, type]) => [name, type.absent]));
  const lists = all.filter(([, type]) => type.repeated).map(([name]) => name);
  return delimited((reader, end) => {
    const result: JsonMessage = { ...defaults };
    for (const name of lists) result[name] = [];
    while (reader.pos < end) {
      const [number, wire] = reader.tag();
      const field = fields[number];
      if (field?.[1].repeated) readItems(reader, number, wire, field[1], result[field[0]] as Json[]);
      else if (field?.[1].wire === wire) result[field[0]] = field[1].read(reader);
      else reader.skip(wire, number);
    }
    expectEnd(reader, end);
    return result;
  });
}

/** Numbers may come one by one, or packed. */
function readItems(reader: BinaryReader, number: number, wire: WireType, type: Type, items: Json[]): void {
  if (wire === type.wire) items.push(type.read(reader));
  else if (wire !== LengthDelimited) reader.skip(wire, number);
  else {
    const end = endOfPart(reader);
    while (reader.pos < end) items.push(type.read(reader));
    expectEnd(reader, end);
  }
}

/** A message that holds one of its fields, or none. */
export function oneOf(fields: Fields): MessageType {
  return delimited((reader, end) => {
    let result: JsonMessage = {};
    while (reader.pos < end) {
      const [number, wire] = reader.tag();
      const field = fields[number];
      if (field?.[1].wire === wire) result = { [field[0]]: field[1].read(reader) };
      else reader.skip(wire, number);
    }
    expectEnd(reader, end);
    return result;
  });
}

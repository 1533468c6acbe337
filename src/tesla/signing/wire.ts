import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** One encoded protobuf field, or several in a row. */
export type Field = Uint8Array;

export const NOTHING: Field = new Uint8Array();

const tagged = (number: number, type: WireType): BinaryWriter => new BinaryWriter().tag(number, type);

export const join = (...fields: Field[]): Buffer => Buffer.concat(fields);

/** A message, or bytes. It is written even when empty, since its presence can be its whole meaning. */
export const nested = (number: number, ...fields: Field[]): Field =>
  tagged(number, WireType.LengthDelimited)
    .bytes(join(...fields))
    .finish();

export const fixed32 = (number: number, value: number): Field =>
  tagged(number, WireType.Bit32).fixed32(value).finish();

/** Members of a one-of, which are written even at zero. */
export const chosen = {
  int: (number: number, value: number): Field => tagged(number, WireType.Varint).int64(value).finish(),
  signed: (number: number, value: number): Field => tagged(number, WireType.Varint).sint32(value).finish(),
  float: (number: number, value: number): Field => tagged(number, WireType.Bit32).float(value).finish(),
};

// Plain fields, which are left out at 0, false and "".

export const int = (number: number, value: unknown): Field =>
  value ? chosen.int(number, Math.trunc(Number(value))) : NOTHING;

export const float = (number: number, value: unknown): Field =>
  value ? chosen.float(number, Number(value)) : NOTHING;

export const double = (number: number, value: unknown): Field =>
  value ? tagged(number, WireType.Bit64).double(Number(value)).finish() : NOTHING;

export const text = (number: number, value: unknown): Field =>
  value ? nested(number, Buffer.from(String(value))) : NOTHING;

/** Bytes that are not the message they should be, or that fail their check. */
export class BadMessage extends Error {}

/** A decoded message. As in protobuf, the last of a repeated field counts and unknown ones are skipped. */
export class Fields {
  private readonly numbers = new Map<number, number>();
  private readonly chunks = new Map<number, Uint8Array>();

  constructor(bytes: Uint8Array) {
    const reader = new BinaryReader(bytes);
    try {
      while (reader.pos < reader.len) {
        const [number, type] = reader.tag();
        if (type === WireType.Varint) this.numbers.set(number, reader.uint32());
        else if (type === WireType.Bit32) this.numbers.set(number, reader.fixed32());
        else if (type === WireType.LengthDelimited) this.chunks.set(number, reader.bytes());
        else reader.skip(type, number);
      }
    } catch {
      throw new BadMessage('it is not protobuf');
    }
  }

  has(number: number): boolean {
    return this.chunks.has(number);
  }

  int(number: number): number {
    return this.numbers.get(number) ?? 0;
  }

  bytes(number: number): Buffer {
    return Buffer.from(this.chunks.get(number) ?? NOTHING);
  }

  nested(number: number): Fields {
    return new Fields(this.chunks.get(number) ?? NOTHING);
  }
}

import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** A message's fields by number, each still in its wire form. */
export class Message {
  private readonly fields = new Map<number, Uint8Array>();

  /** Throws on bytes that are not protobuf. */
  constructor(bytes: Uint8Array) {
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [number, type] = reader.tag();
      this.fields.set(number, reader.skip(type, number));
    }
  }

  get numbers(): number[] {
    return [...this.fields.keys()];
  }

  has = (number: number): boolean => this.fields.has(number);
  varint = (number: number): number => Number(this.reader(number)?.uint64() ?? 0);
  zigzag = (number: number): number => this.reader(number)?.sint32() ?? 0;
  bool = (number: number): boolean => this.varint(number) !== 0;
  fixed32 = (number: number): number => this.reader(number)?.fixed32() ?? 0;
  /** To the seven digits that a float holds. */
  float = (number: number): number => Number((this.reader(number)?.float() ?? 0).toPrecision(7));
  double = (number: number): number => this.reader(number)?.double() ?? 0;
  bytes = (number: number): Buffer => Buffer.from(this.reader(number)?.bytes() ?? []);
  string = (number: number): string => this.bytes(number).toString();
  message = (number: number): Message => new Message(this.bytes(number));

  private reader(number: number): BinaryReader | undefined {
    const field = this.fields.get(number);
    return field && new BinaryReader(field);
  }
}

/** Fields by number: a varint, a `Fixed32`, bytes or a nested message. */
export interface Draft {
  [number: number]: number | Fixed32 | Uint8Array | Draft | undefined;
}

export class Fixed32 {
  constructor(readonly value: number) {}
}

export function encode(draft: Draft): Buffer {
  const writer = new BinaryWriter();
  for (const key of Object.keys(draft)) {
    const number = Number(key);
    const value = draft[number];
    if (typeof value === 'number') writer.tag(number, WireType.Varint).uint32(value);
    else if (value instanceof Fixed32) writer.tag(number, WireType.Bit32).fixed32(value.value);
    else if (value)
      writer.tag(number, WireType.LengthDelimited).bytes(value instanceof Uint8Array ? value : encode(value));
  }
  return Buffer.from(writer.finish());
}

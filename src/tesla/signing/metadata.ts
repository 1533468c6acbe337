/** In rising order, as the items must be written. */
const TAGS = [
  'type',
  'domain',
  'vin',
  'epoch',
  'expiresAt',
  'counter',
  'challenge',
  'flags',
  'requestHash',
  'fault',
] as const;
type Tag = (typeof TAGS)[number];

const END = 0xff;

export const SignatureType = { sessionInfo: 6, command: 8, reply: 9 } as const;

type Value = number | string | Uint8Array;

function bytesOf(tag: Tag, value: Value): Uint8Array {
  if (typeof value !== 'number') return Buffer.from(value);
  if (tag === 'type' || tag === 'domain') return Buffer.of(value);
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** What a signature covers beside the message itself: a tag, a length and a value for each item. */
export function metadata(items: Partial<Record<Tag, Value>>): Buffer {
  const parts = TAGS.flatMap((tag, number) => {
    const value = items[tag];
    if (value === undefined) return [];
    const bytes = bytesOf(tag, value);
    return [Buffer.of(number, bytes.length), bytes];
  });
  return Buffer.concat([...parts, Buffer.of(END)]);
}

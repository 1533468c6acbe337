export const PUBLISH = 3;
const LONGEST_HEADER = 5;

/** The header's own size and the length of what follows it. Null when the input ends inside the header. */
export function readHeader(input: Buffer, at: number): { size: number; length: number } | null {
  let length = 0;
  for (let size = 1; size < LONGEST_HEADER; size++) {
    const byte = input[at + size];
    if (byte === undefined) return null;
    length |= (byte & 127) << (7 * (size - 1));
    if (byte < 128) return { size: size + 1, length };
  }
  throw new Error('A packet has a malformed length');
}

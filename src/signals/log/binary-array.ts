// Arrays in PostgreSQL's binary format, which spares both sides the printing and parsing of every number.

const HEADER_BYTES = 20;
const JSONB_VERSION = '\x01';
const OID = { int4: 23, int8: 20, float8: 701, text: 25, jsonb: 3802 };

function encode<Value>(
  oid: number,
  values: readonly (Value | null)[],
  mostBytes: number,
  write: (value: Value, at: number, view: DataView, bytes: Buffer) => number,
): Buffer {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + 4 * values.length + mostBytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  // One dimension, which may hold nulls and counts from 1.
  for (const [index, word] of [1, 1, oid, values.length, 1].entries()) view.setInt32(4 * index, word);
  let at = HEADER_BYTES;
  for (const value of values) {
    const size = value === null ? -1 : write(value, at + 4, view, bytes);
    view.setInt32(at, size);
    at += 4 + Math.max(size, 0);
  }
  return bytes.subarray(0, at);
}

export function int4Array(values: readonly number[]): Buffer {
  return encode(OID.int4, values, 4 * values.length, (value, at, view) => {
    view.setInt32(at, value);
    return 4;
  });
}

export function int8Array(values: readonly number[]): Buffer {
  return encode(OID.int8, values, 8 * values.length, (value, at, view) => {
    view.setInt32(at, Math.floor(value / 2 ** 32));
    view.setUint32(at + 4, value >>> 0);
    return 8;
  });
}

export function float8Array(values: readonly (number | null)[]): Buffer {
  return encode(OID.float8, values, 8 * values.length, (value, at, view) => {
    // Adding zero turns -0 into 0, as JSON does.
    view.setFloat64(at, value + 0);
    return 8;
  });
}

function writeText(text: string, at: number, _view: DataView, bytes: Buffer): number {
  // For short ASCII a loop is several times faster than the call into Node.
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 127) return bytes.write(text, at);
    bytes[at + index] = code;
  }
  return text.length;
}

function texts(oid: number, values: readonly (string | null)[]): Buffer {
  const mostBytes = values.reduce((sum, text) => sum + 3 * (text?.length ?? 0), 0);
  return encode(oid, values, mostBytes, writeText);
}

export const textArray = (values: readonly string[]): Buffer => texts(OID.text, values);

/** A null is SQL's, not JSON's. */
export const jsonbArray = (values: readonly unknown[]): Buffer =>
  texts(
    OID.jsonb,
    values.map((value) => (value === null ? null : JSONB_VERSION + JSON.stringify(value))),
  );

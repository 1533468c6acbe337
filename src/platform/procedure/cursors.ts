import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { badRequest } from '../../domain/errors.js';
import { parseTimestamp, toMicros } from '../../domain/time.js';

export type Direction = 'asc' | 'desc';

/** What a cursor may hold for each type of field, so that the database refuses none of it. */
const VALUES = {
  int: z.int(),
  number: z.number(),
  text: z.string().refine((text) => !text.includes('\0')),
  time: z.string().refine((text) => /^(?!0000).*Z$/.test(text) && parseTimestamp(text) !== null),
  uuid: z.guid(),
};
export type KeyType = keyof typeof VALUES;

/** With `?` the field can be null, which sorts last in either direction. */
export type KeySpec = `${KeyType}${'' | '?'} ${Direction}`;

export interface SortKey<Field extends string = string> {
  field: Field;
  type: KeyType;
  nullable: boolean;
  direction: Direction;
}

export interface ListOrder<Field extends string = string> {
  list: string;
  keys: SortKey<Field>[];
}

/** A place in a list: the values that a row is sorted by. The row itself may be gone. */
export type ListKey<Field extends string = string> = Record<Field, string | number | null>;

/** As in `listOrder('drives', { started_at: 'time desc', id: 'int desc' })`. No two rows may agree in all fields. */
export function listOrder<Field extends string>(
  list: string,
  fields: Record<Field, KeySpec>,
): ListOrder<Field> {
  const keys = Object.entries<KeySpec>(fields).map(([field, spec]) => {
    const [type, direction] = spec.split(/\?? /);
    return { field, type, direction, nullable: spec.includes('?') } as SortKey<Field>;
  });
  return { list, keys };
}

const markOf = ({ list, keys }: ListOrder): number =>
  crc32([list, ...keys.map(({ field, direction }) => `${field} ${direction}`)].join());

export function cursorOf<Field extends string>(order: ListOrder<Field>, row: ListKey<Field>): string {
  const values = order.keys.map(({ field }) => row[field]);
  return Buffer.from(JSON.stringify([markOf(order), ...values])).toString('base64url');
}

function decode(cursor: string): unknown {
  try {
    return /^[\w-]+$/.test(cursor) ? JSON.parse(Buffer.from(cursor, 'base64url').toString()) : null;
  } catch {
    return null;
  }
}

export function readCursor<Field extends string>(order: ListOrder<Field>, cursor: string): ListKey<Field> {
  const malformed = 'after is not a cursor. Take it unchanged from the previous page.';
  const parts = decode(cursor);
  if (!Array.isArray(parts) || typeof parts[0] !== 'number') throw badRequest(malformed);
  const [mark, ...values] = parts;
  if (mark !== markOf(order))
    throw badRequest('after is a cursor of another list, or of another sort order. Start again without it.');
  const fits = ({ type, nullable }: SortKey, index: number): boolean =>
    values[index] === null ? nullable : VALUES[type].safeParse(values[index]).success;
  if (!order.keys.every(fits)) throw badRequest(malformed);
  return Object.fromEntries(order.keys.map(({ field }, index) => [field, values[index]])) as ListKey<Field>;
}

/** Negative when `a` comes first. */
export function compareIn<Field extends string>(
  { keys }: ListOrder<Field>,
  a: ListKey<Field>,
  b: ListKey<Field>,
): number {
  for (const { field, type, direction } of keys) {
    const [left, right] = [a[field], b[field]].map((value) =>
      type === 'time' && value !== null ? toMicros(String(value)) : value,
    );
    if (left === right) continue;
    if (left == null || right == null) return left == null ? 1 : -1;
    return left < right === (direction === 'asc') ? -1 : 1;
  }
  return 0;
}

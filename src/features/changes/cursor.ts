import { createHmac } from 'node:crypto';
import { defineError } from '../../domain/errors.js';
import { badField } from '../../platform/procedure/index.js';

export const cursorExpired = defineError(
  'CURSOR_EXPIRED',
  410,
  'The cursor is too old, is from before a restore, or is not yours. Drop your copy and start again without one.',
);

/** How far a reader has come. */
export interface Cursor {
  /** The id of what the reader could see. A restore forgets all of them. */
  scope: string;
  /** The reader has every change up to here, but for its scope's unsettled vehicles. */
  position: number;
  /** Where the feed stood when the reader began, who so holds nothing that was deleted before. */
  start: number;
  /** The last record that was sent of an unsettled vehicle. */
  vehicle: number;
  record: number;
}

const FORM =
  /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})_(\d{1,15})_(\d{1,15})(?:_(\d{1,9})_(\d{1,15}))?(?:-[\da-f]{16})?$/;

/** Signed, since an old scope with a newer position would name the records that a lost vehicle has made since. */
export function printCursor({ scope, position, start, vehicle, record }: Cursor, secret: string): string {
  const text = [scope, position, start > position ? start : 0, ...(vehicle ? [vehicle, record] : [])].join(
    '_',
  );
  return `${text}-${createHmac('sha256', secret).update(text).digest('hex').slice(0, 16)}`;
}

export function parseCursor(text: string): Cursor {
  const [, scope, ...numbers] = FORM.exec(text) ?? [];
  if (!scope) throw badField('after', 'Expected a cursor that the change feed gave, or "now"');
  const [position = 0, start = 0, vehicle = 0, record = 0] = numbers.map((digits) => Number(digits ?? 0));
  return { scope, position, start, vehicle, record };
}

import type { Json } from '../../../domain/signals/types.js';

export const MAX_ROWS = 50;
export const MAX_BYTES = 24_000;
const MAX_TEXT = 1000;
const NOTE =
  'This result was cut, so do not count or add up its rows. Narrow it by vehicle or dates, page with limit and offset, or use a tool that gives totals.';
const ROOM = MAX_BYTES - NOTE.length - 50;

export interface Bounded {
  result: Json;
  /** What is left of the value, without the note. */
  kept: Json;
  truncated: boolean;
}

/** Ends between words, since redaction would not know half of a VIN or an e-mail address. */
function shorten(text: string): string {
  const start = text.slice(0, MAX_TEXT);
  const space = start.search(/\s\S*$/);
  return `${space < 0 ? start : start.slice(0, space)}…`;
}

function cut(value: Json, rows: number, fields: number): Json {
  if (typeof value === 'string') return value.length > MAX_TEXT ? shorten(value) : value;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.slice(0, rows).map((item) => cut(item, rows, fields));
  const entries = Object.entries(value).slice(0, fields);
  return Object.fromEntries(entries.map(([key, item]) => [key, cut(item, rows, fields)]));
}

/** Drops rows first, and fields only when one row is still too large. A cut result says so. */
export function bound(value: Json): Bounded {
  let rows = MAX_ROWS;
  let fields = 1000;
  for (;;) {
    const kept = cut(value, rows, fields);
    const text = JSON.stringify(kept);
    if (Buffer.byteLength(text) <= ROOM) {
      const truncated = text !== JSON.stringify(value);
      return { kept, truncated, result: truncated ? { truncated, note: NOTE, data: kept } : kept };
    }
    if (rows > 1) rows = Math.floor(rows * 0.8);
    else if (fields > 0) fields = Math.floor(fields * 0.8);
    else rows = 0;
  }
}

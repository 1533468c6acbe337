import type { Cells } from '../tables/row.js';

// The values of an INSERT statement, as mysqldump writes them.

const ESCAPES: Record<string, string> = { 0: '\0', b: '\b', n: '\n', r: '\r', t: '\t', Z: '\x1a' };
/** A number, NULL or hex, or what MySQL puts before a string, such as `_binary `. */
const BARE = /[\w.+\- ]*/y;
const QUOTE_OR_BACKSLASH = /['\\]/g;

export interface Tuples {
  rows: Cells[];
  /** Whether the rest of the line, after these rows, is no tuple. */
  broken: boolean;
}

/** Where the string that opens at `from` closes, or -1. */
function closingQuote(line: string, from: number): number {
  QUOTE_OR_BACKSLASH.lastIndex = from + 1;
  while (QUOTE_OR_BACKSLASH.test(line)) {
    const at = QUOTE_OR_BACKSLASH.lastIndex - 1;
    if (line[at] === "'" && line[at + 1] !== "'") return at;
    QUOTE_OR_BACKSLASH.lastIndex = at + 2;
  }
  return -1;
}

function unescaped(text: string): string {
  return text.replace(/\\(.)|''/gs, (_, letter = "'") => ESCAPES[letter] ?? letter);
}

function escaped(text: string): string {
  return text
    .replace(/['\\]/g, '\\$&')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r')
    .replaceAll('\0', '\\0');
}

/** Adds the values of the tuple that opens at `from`. Returns where it ends, or -1. */
function readTuple(line: string, from: number, cells: Cells): number {
  for (let at = from + 1; ; at++) {
    BARE.lastIndex = at;
    BARE.test(line);
    const bare = line.slice(at, BARE.lastIndex).trim();
    at = BARE.lastIndex;
    if (line[at] === "'") {
      const end = closingQuote(line, at);
      if (end < 0) return -1;
      cells.push(unescaped(line.slice(at + 1, end)));
      at = end + 1;
    } else cells.push(bare === 'NULL' ? null : bare);
    if (line[at] === ')') return at + 1;
    if (line[at] !== ',') return -1;
  }
}

/** The tuples of one line. No string spans two, since mysqldump escapes line breaks. */
export function readTuples(line: string): Tuples {
  const rows: Cells[] = [];
  let at = 0;
  while (line[at] === '(') {
    const cells: Cells = [];
    const end = readTuple(line, at, cells);
    if (end < 0) return { rows, broken: true };
    rows.push(cells);
    at = line[end] === ',' ? end + 1 : end;
  }
  return { rows, broken: !['', ';'].includes(line.slice(at).trim()) };
}

/** The inverse of `readTuples`, for one row. */
export function writeTuple(cells: Cells): string {
  return `(${cells.map((cell) => (cell === null ? 'NULL' : /^[\d.-]+$/.test(cell) ? cell : `'${escaped(cell)}'`)).join()})`;
}

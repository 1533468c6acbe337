import type { Cells } from '../tables/row.js';

export interface CopyHeader {
  schema: string;
  table: string;
  columns: string[];
}

export const END_OF_COPY = '\\.';

const NAME = String.raw`"(?:[^"]|"")+"|[^\s".,()]+`;
const HEADER = new RegExp(String.raw`^COPY (?:(${NAME})\.)?(${NAME}) +(?:\((.*)\) )?FROM stdin;\s*$`, 'i');
const ESCAPE = /((?:\\[0-7]{1,3}|\\x[\da-fA-F]{1,2})+)|\\(.)/gs;
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

function unquoted(name: string): string {
  return name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name.toLowerCase();
}

export function readCopyHeader(line: string): CopyHeader | null {
  const [, schema = 'public', table, columns = ''] = HEADER.exec(line) ?? [];
  if (table === undefined) return null;
  return {
    schema: unquoted(schema),
    table: unquoted(table),
    columns: (columns.match(new RegExp(NAME, 'g')) ?? []).map(unquoted),
  };
}

/** Octal and hex escapes are bytes, of which several may make one character. */
function decodeBytes(escapes: string): string {
  const codes = escapes.split('\\').slice(1);
  const byteOf = (code: string): number =>
    code.startsWith('x') ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8);
  return Buffer.from(codes.map(byteOf)).toString();
}

function unescaped(cell: string): string {
  return cell.replace(ESCAPE, (_, bytes: string | undefined, letter: string) =>
    bytes ? decodeBytes(bytes) : (CONTROLS[letter] ?? letter),
  );
}

/** One line of PostgreSQL's COPY text format. */
export function readCopyRow(line: string): Cells {
  return line
    .split('\t')
    .map((cell) => (cell === '\\N' ? null : cell.includes('\\') ? unescaped(cell) : cell));
}

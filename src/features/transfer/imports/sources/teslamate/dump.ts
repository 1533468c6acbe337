import { LINE_FAULTS, type Line, TextFile, unreadable } from '../../../../../signals/files/index.js';
import { MAX_HELD_REFUSALS, MOST_HELD_BYTES } from '../../source.js';
import type { Rows } from '../tables/row.js';
import { type CopyHeader, END_OF_COPY, readCopyHeader, readCopyRow } from './copy-text.js';
import {
  findSchema,
  LARGE_TABLES,
  type LargeRows,
  type Layout,
  SMALL_TABLES,
  type SmallTables,
  type TeslaMateTables,
} from './tables.js';

export const DUMP_OPENING = /^-- PostgreSQL database (cluster )?dump\s*$/m;
const DUMP_CLOSING = /^-- PostgreSQL database (cluster )?dump complete/;
const AGAIN = 'Make or copy the backup again';
const BYTES_PER_CELL = 32;

/** Some lines of one COPY block. An empty table has one piece with no lines. */
interface Piece {
  header: CopyHeader;
  lines: Line[];
  progress: number;
}

/** The data of a dump. Its SQL is passed over. Throws at the end if the dump is not whole. */
async function* readPieces(path: string): AsyncGenerator<Piece> {
  let header: CopyHeader | null = null;
  let closed = false;
  const file = new TextFile(path);
  for await (const batch of file.lines()) {
    const { progress } = file;
    let lines: Line[] = [];
    for (const line of batch) {
      if (line.fault === LINE_FAULTS.cutOff)
        throw unreadable(path, `its gzip data is damaged or cut off. ${AGAIN}`);
      if (line.fault !== undefined) {
        if (line.number === 1) {
          throw unreadable(
            path,
            'it is not a plain-text dump. Convert it with: pg_restore -f teslamate.sql FILE',
          );
        }
        if (header) lines.push(line);
      } else if (!header) {
        header = readCopyHeader(line.text);
        if (header || DUMP_OPENING.test(line.text)) closed = false;
        else if (DUMP_CLOSING.test(line.text)) closed = true;
        else if (/^INSERT INTO \S*\bcars\b/.test(line.text)) {
          throw unreadable(path, 'its rows are INSERT statements. Run pg_dump without --inserts');
        }
      } else if (line.text === END_OF_COPY) {
        yield { header, lines, progress };
        header = null;
        lines = [];
      } else lines.push(line);
    }
    if (header) yield { header, lines, progress };
  }
  if (header) throw unreadable(path, `it is cut off inside the table ${header.table}. ${AGAIN}`);
  if (!closed) throw unreadable(path, `it is cut off: pg_dump's closing line is missing. ${AGAIN}`);
}

function splitInto(into: Rows, { header, lines }: Piece): Rows {
  const refuse = (line: Line, reason: string): void => {
    into.refusals.push({ where: `${header.table}, line ${line.number}`, reason });
  };
  for (const line of lines) {
    if (line.fault !== undefined) {
      refuse(line, line.fault);
      continue;
    }
    const cells = readCopyRow(line.text);
    if (cells.length === header.columns.length) into.rows.push(cells);
    else refuse(line, `The row has ${cells.length} values for ${header.columns.length} columns.`);
  }
  return into;
}

/** Without the cost of splitting it. */
function isRow(line: Line, { columns }: CopyHeader): boolean {
  if (line.fault !== undefined) return false;
  let cells = 1;
  for (let at = line.text.indexOf('\t'); at >= 0; at = line.text.indexOf('\t', at + 1)) cells++;
  return cells === columns.length;
}

function heldSize(rows: Line[], { columns }: CopyHeader): number {
  const characters = rows.reduce((sum, row) => sum + (row.fault === undefined ? row.text.length : 0), 0);
  return characters + rows.length * (columns.length + 1) * BYTES_PER_CELL;
}

const noRows = ({ columns }: CopyHeader): Rows => ({ columns, rows: [], refusals: [] });

async function* readLarge(path: string, schema: string): AsyncGenerator<LargeRows> {
  for await (const piece of readPieces(path)) {
    const table = LARGE_TABLES.find((name) => name === piece.header.table);
    if (!table || piece.header.schema !== schema) continue;
    yield { ...splitInto(noRows(piece.header), piece), table, progress: piece.progress };
  }
}

/** Reads the file twice: first for the small tables and to see that it is whole, then for the large ones. */
export async function openDump(
  path: string,
  mostHeldBytes: number = MOST_HELD_BYTES,
): Promise<TeslaMateTables> {
  const layout: Layout = new Map();
  const smallBySchema = new Map<string, SmallTables>();
  let junk = 0;
  let heldBytes = 0;
  for await (const piece of readPieces(path)) {
    const { schema, table, columns } = piece.header;
    const tables = layout.get(schema) ?? new Map<string, string[]>();
    if (table === 'cars' && (tables.get(table) ?? columns) !== columns) {
      throw unreadable(path, 'it holds several databases with a table of cars. Dump only one with pg_dump');
    }
    layout.set(schema, tables.set(table, columns));
    const name = SMALL_TABLES.find((small) => small === table);
    if (!name && !LARGE_TABLES.some((large) => large === table)) continue;
    const rows = piece.lines.filter((line) => isRow(line, piece.header));
    junk += piece.lines.length - rows.length;
    if (junk > MAX_HELD_REFUSALS) {
      throw unreadable(
        path,
        `over ${MAX_HELD_REFUSALS} lines of the table ${table} are not its rows. ${AGAIN}`,
      );
    }
    if (!name) continue;
    heldBytes += heldSize(rows, piece.header);
    if (heldBytes > mostHeldBytes)
      throw unreadable(path, `its table ${table} is too large to hold in memory`);
    const small = smallBySchema.get(schema) ?? {};
    small[name] = splitInto(small[name] ?? noRows(piece.header), piece);
    smallBySchema.set(schema, small);
  }
  const found = findSchema(layout);
  if ('fault' in found) throw unreadable(path, found.fault);
  return { small: smallBySchema.get(found.schema) ?? {}, large: readLarge(path, found.schema) };
}

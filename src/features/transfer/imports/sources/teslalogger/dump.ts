import { LINE_FAULTS, TextFile, unreadable } from '../../../../../signals/files/index.js';
import type { Rows } from '../tables/row.js';
import { withoutSecrets } from './cars.js';
import { readTuples } from './sql-text.js';

/** One row for each car, drive, charge and so on: these fit in memory. */
export const SMALL_TABLES = ['cars', 'drivestate', 'chargingstate', 'state', 'car_version'] as const;
export const LARGE_TABLES = ['pos', 'charging', 'tpms'] as const;
/** No other table is ever read. */
const TABLES = [...SMALL_TABLES, ...LARGE_TABLES];
export type Table = (typeof TABLES)[number];

export const DUMP_OPENING =
  /^(-- (MariaDB|MySQL) dump |\/\*M?!\d{5,6}[ \\]|(CREATE TABLE|INSERT INTO) `\w+` )/m;
/** The last statement, and the comment that follows it unless comments were turned off. */
const DUMP_CLOSING = /^(-- Dump completed|\/\*!\d+ SET SQL_NOTES=@OLD_SQL_NOTES)/;
const CREATE = /^CREATE TABLE (?:IF NOT EXISTS )?`([^`]+)` \(\s*$/;
const COLUMN = /^\s+`([^`]{1,64})` /;
const INSERT = /^(?:INSERT|REPLACE) +(?:IGNORE +)?INTO `([^`]+)` (?:\(([^)]*)\) )?VALUES\s*/;
/** What a safe copy has in place of a line that could not be read. */
const REFUSED = /^-- Refused in \w+, line (\d{1,10}): (.{1,200})$/;
export const AGAIN = 'Make or copy the backup again';
const MOST_COLUMNS = 4096;

/** Some rows of one table, whose name and columns are in lower case. Its CREATE TABLE gives a piece with none. */
export type Piece = Rows & { table: Table; progress: number };

/** Bits and blobs are dumped as raw bytes, which must not cost the thousands of other rows on their line. */
class DumpFile extends TextFile {
  override isGarbled(): boolean {
    return false;
  }
}

const tableNamed = (name: string): Table | undefined => TABLES.find((table) => table === name.toLowerCase());

/** Follows the statements of a dump line by line, and executes none. */
class Statements {
  /** Whether the dump has come to its end. */
  closed = false;
  private readonly columnsOf = new Map<Table, string[]>();
  /** The table that was last created, whose rows come next. */
  private current: Table | undefined;
  private creating: string[] | null = null;
  private inserting: { table: Table; columns: string[] } | null = null;
  private inRoutine = false;

  constructor(private readonly file: TextFile) {}

  read(text: string, number: number): Piece | undefined {
    if (text.startsWith('(')) return this.tuples(text, number);
    const interrupted = this.inserting && this.refuse(number, 'The rows of the table break off here.');
    this.inserting = null;
    // Triggers and routines stand between two of these, and may hold INSERTs of their own.
    if (text.startsWith('DELIMITER ')) this.inRoutine = text.trim() !== 'DELIMITER ;';
    if (this.inRoutine) return undefined;
    return (
      (this.creating ? this.column(text, this.creating) : this.statement(text, number)) ??
      interrupted ??
      undefined
    );
  }

  /** Its reason never quotes the line, which may hold a token. */
  refuse(number: number, reason: string): Piece | undefined {
    const piece = this.current && this.piece(this.current);
    piece?.refusals.push({ where: `${piece.table}, line ${number}`, reason });
    return piece;
  }

  private piece(table: Table, columns = this.columnsOf.get(table) ?? []): Piece {
    return { table, columns, rows: [], refusals: [], progress: this.file.progress };
  }

  private statement(text: string, number: number): Piece | undefined {
    if (DUMP_CLOSING.test(text)) this.closed = true;
    const [, line, reason] = REFUSED.exec(text) ?? [];
    if (reason) return this.refuse(Number(line), reason);
    const [, created] = CREATE.exec(text) ?? [];
    if (created) {
      [this.current, this.creating, this.closed] = [tableNamed(created), [], false];
      if (this.current && this.columnsOf.has(this.current)) {
        throw unreadable(this.file.path, `it holds the table ${this.current} twice. Dump one database, once`);
      }
    }
    const [opening = '', name = '', listed] = INSERT.exec(text) ?? [];
    const table = tableNamed(name);
    if (!table) return undefined;
    const columns =
      listed
        ?.toLowerCase()
        .split(',', MOST_COLUMNS)
        .map((column) => column.replaceAll('`', '').trim()) ?? this.columnsOf.get(table);
    if (!columns) {
      throw unreadable(
        this.file.path,
        `the columns of its table ${table} are not named. Dump it with its CREATE TABLE`,
      );
    }
    [this.current, this.inserting, this.closed] = [table, { table, columns }, false];
    return this.tuples(text.slice(opening.length), number);
  }

  private column(text: string, columns: string[]): Piece | undefined {
    const [, name] = COLUMN.exec(text) ?? [];
    if (name && columns.length < MOST_COLUMNS) columns.push(name.toLowerCase().replace(/\W/g, '_'));
    if (!text.startsWith(')')) return undefined;
    this.creating = null;
    if (!this.current) return undefined;
    this.columnsOf.set(this.current, columns);
    return this.piece(this.current);
  }

  private tuples(text: string, number: number): Piece | undefined {
    if (!this.inserting) return this.inRoutine ? undefined : this.refuse(number, 'The row is in no INSERT.');
    const { table, columns } = this.inserting;
    const piece = this.piece(table, columns);
    const refuse = (reason: string): number =>
      piece.refusals.push({ where: `${table}, line ${number}`, reason });
    const { rows, broken } = readTuples(text);
    for (const cells of rows) {
      if (cells.length === columns.length) piece.rows.push(cells);
      else refuse(`A row has ${cells.length} values for ${columns.length} columns.`);
    }
    if (broken) refuse('A row is malformed, so the rest of its line is unread.');
    if (text.trimEnd().endsWith(';')) this.inserting = null;
    return piece;
  }
}

/** Newer dumps have a line for each row, and a piece for each would be slow. */
function append(pieces: Piece[], piece: Piece | undefined): void {
  if (!piece) return;
  const last = pieces.at(-1);
  if (last?.columns !== piece.columns) pieces.push(piece);
  else {
    for (const cells of piece.rows) last.rows.push(cells);
    for (const refusal of piece.refusals) last.refusals.push(refusal);
  }
}

/** The rows of a dump, with no secret among them. Throws at the end if the dump is not whole. */
export async function* readPieces(path: string): AsyncGenerator<Piece> {
  const file = new DumpFile(path);
  const statements = new Statements(file);
  for await (const lines of file.lines()) {
    const pieces: Piece[] = [];
    for (const line of lines) {
      if (line.fault === LINE_FAULTS.cutOff)
        throw unreadable(path, `its gzip data is damaged or cut off. ${AGAIN}`);
      append(
        pieces,
        line.fault === undefined
          ? statements.read(line.text, line.number)
          : statements.refuse(line.number, line.fault),
      );
    }
    for (const piece of pieces) yield piece.table === 'cars' ? { ...piece, ...withoutSecrets(piece) } : piece;
  }
  if (!statements.closed)
    throw unreadable(path, `it is cut off: mysqldump's closing line is missing. ${AGAIN}`);
}

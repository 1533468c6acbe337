import { pipeline } from 'node:stream';
import { parse } from 'csv-parse';
import { parse as parseSync } from 'csv-parse/sync';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { SPREADSHEET } from '../../platform/text.js';
import { LINE_FAULTS, MAX_LINE_BYTES, type PackedFile, TextFile, unreadable } from './text-file.js';

export interface CsvRow {
  /** Where the row ends, counted from 1. */
  line: number;
  /** The share of the file that has been read, from 0 to 1. */
  progress: number;
  /** By lower-cased column name, with `_` for spaces. Empty cells are left out. */
  cells: Record<string, string>;
  /** Whether the file's numbers are written as 1,5. For `csvNumber`. */
  decimalComma: boolean;
  /** Why the row cannot be trusted. It then has no cells. */
  fault?: string;
}

export type HeaderTest = (columns: string[]) => boolean;

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_ENDS = ['\r\n', '\n', '\r'];
const HEAD_CHARS = 64 * 1024;
const MAX_TITLE_LINES = 50;
/** A double written out in full has 309 digits. */
const LONGEST_NUMBER = 400;
const SETTLED_VOTES = 200;
const CUT_OFF = 'The file ends in the middle of this row.';
/** A mark that could just as well group thousands, as in 1,234. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const POINT_NUMBER = /^[+-]?(\d+|\d{1,3}(,\d{3})+)?(\.\d+)?(e[+-]?\d+)?$/i;
const COMMA_NUMBER = /^[+-]?(\d+|\d{1,3}(\.\d{3})+)?(,\d+)?(e[+-]?\d+)?$/i;

/** Reads a number with either decimal mark and any grouping. Undefined for other text. */
export function csvNumber(text: string, decimalComma: boolean): number | undefined {
  const trimmed = text.trim();
  if (trimmed.length > LONGEST_NUMBER) return undefined;
  const bare = trimmed.replace(/(?<=\d)[\s'’](?=\d{3}(\D|$))/g, '').replace('−', '-');
  if (!/^[+-]?[.,]?\d/.test(bare)) return undefined;
  const [point, comma] = [POINT_NUMBER.test(bare), COMMA_NUMBER.test(bare)];
  if (!point && !comma) return undefined;
  const byComma = point && comma ? (AMBIGUOUS.test(bare) ? decimalComma : bare.includes(',')) : comma;
  const value = Number(byComma ? bare.replaceAll('.', '').replace(',', '.') : bare.replaceAll(',', ''));
  return Number.isFinite(value) ? value : undefined;
}

function columnName(cell: string): string {
  return cell.trim().toLowerCase().replace(/\s+/g, '_');
}

/** The header among the first lines of a text, and the delimiter that splits it. `line` counts from 1. */
export function findCsvHeader(
  text: string,
  isHeader: HeaderTest,
): { columns: string[]; delimiter: string; line: number } | null {
  for (const [index, line] of text.split(/\r\n|\r|\n/, MAX_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const options = { delimiter, relax_quotes: true, skip_records_with_error: true };
      const [cells = []] = parseSync(line.replace(/^(\uFEFF|ï»¿)/, ''), options);
      const columns = cells.map((cell) => columnName(cell.trim().replace(/^"(.*)"$/, '$1')));
      if (columns.length > 1 && isHeader(columns)) return { columns, delimiter, line: index + 1 };
    }
  }
  return null;
}

/** Positive when most of these cells that can tell have a decimal comma. */
function commaVotes(record: string[]): number {
  return record.reduce((votes, cell) => {
    const mark = /^\s*-?\d+([.,])\d+\s*$/.exec(cell)?.[1];
    return !mark || AMBIGUOUS.test(cell.trim()) ? votes : votes + (mark === ',' ? 1 : -1);
  }, 0);
}

async function* rowsOf(text: AsyncGenerator<string>, file: TextFile, isHeader: HeaderTest) {
  const { path } = file;
  let head = '';
  while (head.length < HEAD_CHARS) {
    const next = await text.next();
    if (next.done) break;
    head += next.value;
  }
  if (head.trim() === '') throw unreadable(path, file.damage ? 'its gzip data is damaged' : 'it is empty');
  const header = findCsvHeader(head, isHeader);
  if (!header) throw unreadable(path, `none of its first ${MAX_TITLE_LINES} lines is the expected header`);
  const { columns, delimiter } = header;
  let lastPiece = head;
  async function* body(titleLines: number): AsyncGenerator<string> {
    yield head.replace(new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n|\\r|\\n|$)){${titleLines}}`), '');
    // The parser's own limit counts only what is inside cells, so a line of delimiters would pass it.
    let unbroken = 0;
    for await (const piece of text) {
      unbroken = /[\r\n]/.test(piece) ? 0 : unbroken + piece.length;
      if (unbroken > MAX_LINE_BYTES)
        throw unreadable(path, `it has a line of over ${MAX_LINE_BYTES >> 20} MB`);
      lastPiece = piece || lastPiece;
      yield piece;
    }
  }

  let unclosedQuote = false;
  const parser = parse({
    delimiter,
    record_delimiter: LINE_ENDS,
    info: true,
    ltrim: delimiter !== '\t',
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: MAX_LINE_BYTES,
    skip_records_with_error: true,
    on_skip: (error) => {
      if (error?.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
      unclosedQuote = true;
      return undefined;
    },
  });
  const records: AsyncIterable<{ record: string[]; info: { lines: number } }> = pipeline(
    body(header.line),
    parser,
    () => {},
  );
  const faulty = (line: number, fault: string): CsvRow => {
    return { line, progress: file.progress, cells: {}, decimalComma: false, fault };
  };

  let [votes, shortRows, line] = [0, 0, header.line];
  // Each row waits for the next, since only the last can be cut off.
  let held: { row: CsvRow; isShort: boolean } | undefined;
  for await (const { record, info } of records) {
    line = header.line + info.lines;
    if (record.every((cell) => cell.trim() === '')) continue;
    // Files that were joined repeat their header.
    if (record.every((cell, index) => columnName(cell.replaceAll('"', '')) === columns[index])) continue;
    if (held) yield held.row;
    if (Math.abs(votes) < SETTLED_VOTES) votes += commaVotes(record);
    const cells: Record<string, string> = Object.create(null);
    for (const [index, name] of columns.entries()) {
      const cell = record[index];
      if (cell) cells[name] ??= cell;
    }
    const decimalComma =
      votes === 0 ? delimiter !== ',' && record.some((cell) => /^-?\d+,\d+$/.test(cell)) : votes > 0;
    const isShort = record.length < columns.length;
    if (isShort) shortRows++;
    const row = record.slice(columns.length).some((cell) => cell.trim() !== '')
      ? faulty(line, `The row has ${record.length} cells, but the header has ${columns.length}.`)
      : { line, progress: file.progress, cells, decimalComma };
    held = {
      row: record.some((cell) => file.isGarbled(cell)) ? faulty(line, LINE_FAULTS.notUtf8) : row,
      isShort,
    };
  }
  if (held) {
    // Some programs leave off the empty cells at the end of every row.
    const isCut =
      !unclosedQuote &&
      !/[\r\n]/.test(lastPiece.slice(-1)) &&
      (file.damage || (held.isShort && shortRows === 1));
    yield isCut ? faulty(held.row.line, CUT_OFF) : held.row;
  }
  if (unclosedQuote)
    yield faulty(line + 1, 'A quote opens here and never closes, so the rest of the file is unread.');
  if (file.damage) yield faulty(line + 1, LINE_FAULTS.cutOff);
}

/**
 * Streams the rows of a CSV file as spreadsheets save it: with any common delimiter, encoding and line
 * ending, gzipped or not, below any title. Throws OperatorError when it cannot be read or has no header.
 */
export async function* readCsv(source: string | PackedFile, isHeader: HeaderTest): AsyncGenerator<CsvRow> {
  const file = new TextFile(source, SPREADSHEET);
  const text = file.pieces();
  try {
    yield* rowsOf(text, file, isHeader);
  } catch (error) {
    throw error instanceof OperatorError ? error : unreadable(file.path, messageOf(error));
  } finally {
    await text.return(undefined);
  }
}

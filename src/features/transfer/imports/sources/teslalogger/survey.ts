import { unreadable } from '../../../../../signals/files/index.js';
import { MAX_HELD_REFUSALS, MOST_HELD_BYTES } from '../../source.js';
import { takeRows } from '../tables/row.js';
import { AGAIN, type Piece, readPieces, SMALL_TABLES, type Table } from './dump.js';
import type { WallClock } from './wall-clock.js';

const NEEDED_COLUMNS: Partial<Record<Table, string[]>> = {
  pos: ['id', 'datum', 'lat', 'lng'],
  drivestate: ['id', 'startdate', 'startpos', 'endpos'],
  charging: ['id', 'datum', 'charge_energy_added'],
  chargingstate: ['id', 'startdate', 'startchargingid', 'endchargingid'],
};
const BYTES_PER_CELL = 32;

function heldSize({ rows }: Piece): number {
  return rows.flat().reduce((bytes, cell) => bytes + BYTES_PER_CELL + (cell?.length ?? 0), 0);
}

function noteTimes(clock: WallClock, piece: Piece): void {
  const { table, columns } = piece;
  if (!columns.includes('id')) return;
  const column = columns.includes('datum') ? 'datum' : 'startdate';
  // A bad row is refused when it is read again.
  takeRows(table, piece, 0, { rowsTaken: 0, refusals: [] }, (row) => {
    const wall = row.wall(column);
    if (wall !== null) clock.note(table, row, wall);
  });
}

function checkLayout(path: string, layout: Map<string, string[]>): void {
  if (!layout.has('drivestate') && !layout.has('chargingstate')) {
    throw unreadable(path, "it is a MySQL dump, but does not hold TeslaLogger's tables");
  }
  for (const [table, needed] of Object.entries(NEEDED_COLUMNS)) {
    const columns = layout.get(table);
    if (!columns) throw unreadable(path, `TeslaLogger's table ${table} is missing`);
    const missing = needed.find((column) => !columns.includes(column));
    if (missing) throw unreadable(path, `TeslaLogger's table ${table} has no column ${missing}`);
  }
}

/** The first pass: it sees that the dump is whole, shows its times to the clock, and gives its small tables. */
export async function survey(
  path: string,
  clock: WallClock,
  mostHeldBytes: number = MOST_HELD_BYTES,
): Promise<Piece[]> {
  const layout = new Map<string, string[]>();
  const small: Piece[] = [];
  let [junk, heldBytes] = [0, 0];
  for await (const piece of readPieces(path)) {
    const { table } = piece;
    if (!layout.has(table)) layout.set(table, piece.columns);
    junk += piece.refusals.length;
    if (junk > MAX_HELD_REFUSALS) {
      throw unreadable(
        path,
        `over ${MAX_HELD_REFUSALS} rows are malformed, the last in the table ${table}. ${AGAIN}`,
      );
    }
    noteTimes(clock, piece);
    if (!SMALL_TABLES.some((name) => name === table)) continue;
    heldBytes += heldSize(piece);
    if (heldBytes > mostHeldBytes)
      throw unreadable(path, `its table ${table} is too large to hold in memory`);
    small.push(piece);
  }
  checkLayout(path, layout);
  return small;
}

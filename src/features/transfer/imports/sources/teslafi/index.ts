import { type CsvRow, findCsvHeader, readCsv, unreadable } from '../../../../../signals/files/index.js';
import { emptyBatch, type FileFormat, type SourceOptions, type SourceReader } from '../../source.js';
import { CarLog } from './car-log.js';
import { isTeslaFiHeader } from './header.js';
import { readingsOf } from './readings.js';
import { type Placed, survey } from './survey.js';

const BATCH_ROWS = 5000;
const MAX_HELD_ROWS = 20_000;

/** A file in the order of time is read once. Any other is read again for each `MAX_HELD_ROWS`. */
async function* inTimeOrder(path: string, places: Placed[]): AsyncGenerator<[CsvRow, Placed]> {
  const rankOfLine = new Map(places.map(({ line }, rank) => [line, rank]));
  const held = new Map<number, CsvRow>();
  for (let next = 0; next < places.length; ) {
    const before = next;
    for await (const row of readCsv(path, isTeslaFiHeader)) {
      const rank = rankOfLine.get(row.line) ?? -1;
      if (rank >= next && rank < next + MAX_HELD_ROWS) held.set(rank, row);
      for (;;) {
        const [due, place] = [held.get(next), places[next]];
        if (!due || !place) break;
        held.delete(next++);
        yield [due, place];
      }
    }
    if (next === before) throw unreadable(path, 'it changed while it was being read');
  }
}

async function* read(path: string, options: SourceOptions): SourceReader {
  const { rows, refused } = await survey(path, options);
  const cars = new Map<string, CarLog>();
  const refusals = refused.map(({ line, reason }) => ({ where: `line ${line}`, reason }));
  let batch = { ...emptyBatch(), refusals };
  let done = 0;
  const firstUnreadable = new Map<string, number>();
  for await (const [row, place] of inTimeOrder(path, rows)) {
    const readings = readingsOf(row, place, (field) =>
      firstUnreadable.set(field, firstUnreadable.get(field) ?? row.line),
    );
    if (typeof readings === 'string') batch.refusals.push({ where: `line ${row.line}`, reason: readings });
    else {
      const car = cars.get(place.vin) ?? new CarLog(place.vin);
      cars.set(place.vin, car);
      batch.signals.push(...car.take(row, readings));
      batch.rowsTaken++;
    }
    if (++done % BATCH_ROWS > 0) continue;
    yield { ...batch, progress: done / rows.length };
    batch = emptyBatch();
  }
  yield { ...batch, progress: 1 };
  const warnings = [...firstUnreadable].map(
    ([field, line]) => `Unreadable values of ${field} were left out, the first on line ${line}.`,
  );
  return {
    vehicles: [...cars.values()].map((car) => car.totals()),
    warnings: rows.length === 0 ? ['The file has a header and no rows.'] : warnings,
  };
}

export const teslaFi: FileFormat = {
  name: 'teslafi',
  recognises: ({ text }) => findCsvHeader(text, isTeslaFiHeader) !== null,
  read,
};

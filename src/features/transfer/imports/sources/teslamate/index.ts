import { emptyBatch, type FileFormat, type SourceOptions, type SourceReader } from '../../source.js';
import { closingBatches, readingBatches } from '../tables/batches.js';
import { boundarySignals } from '../tables/boundaries.js';
import { carryOver } from './carry-over.js';
import { LiveDatabase } from './database.sql.js';
import { DUMP_OPENING, openDump } from './dump.js';
import { readHistory } from './history.js';
import { takeReadings } from './readings.js';
import type { TeslaMateTables } from './tables.js';

async function* readTables({ small, large }: TeslaMateTables, options: SourceOptions): SourceReader {
  const batch = emptyBatch();
  const history = readHistory(small, options, batch);
  yield* readingBatches(batch, large, (rows, into) => takeReadings(history, rows, options.now, into));
  const boundaries = boundarySignals(history.drives.values(), history.processes.values());
  yield* closingBatches([...history.signals, ...boundaries]);
  return carryOver(history);
}

export const teslaMateDump: FileFormat = {
  name: 'teslamate',
  recognises: ({ text }) => DUMP_OPENING.test(text),
  async *read(path: string, options: SourceOptions): SourceReader {
    return yield* readTables(await openDump(path), options);
  },
};

export async function* readTeslaMateDatabase(url: string, options: SourceOptions): SourceReader {
  await using database = new LiveDatabase(url);
  return yield* readTables(await database.open(), options);
}

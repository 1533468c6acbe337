import { emptyBatch, type FileFormat, type SourceOptions, type SourceReader } from '../../source.js';
import { boundarySignals } from './boundaries.js';
import { carryOver } from './carry-over.js';
import { LiveDatabase } from './database.sql.js';
import { DUMP_OPENING, openDump } from './dump.js';
import { readHistory } from './history.js';
import { takeReadings } from './readings.js';
import type { TeslaMateTables } from './tables.js';

const BATCH_SIZE = 15_000;

async function* readTables({ small, large }: TeslaMateTables, options: SourceOptions): SourceReader {
  let batch = emptyBatch();
  const history = readHistory(small, options, batch);
  for await (const rows of large) {
    takeReadings(history, rows, options.now, batch);
    if (batch.signals.length + batch.refusals.length < BATCH_SIZE) continue;
    yield { ...batch, progress: rows.progress };
    batch = emptyBatch();
  }
  yield { ...batch, progress: 1 };

  const events = [...history.signals, ...boundarySignals(history)].sort((a, b) => a.ts - b.ts);
  for (let from = 0; from < events.length; from += BATCH_SIZE) {
    yield { ...emptyBatch(), signals: events.slice(from, from + BATCH_SIZE), progress: 1 };
  }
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

import { emptyBatch, type FileFormat, type SourceOptions, type SourceReader } from '../../source.js';
import { zoneOf } from '../local-time.js';
import { closingBatches, readingBatches } from '../tables/batches.js';
import { boundarySignals } from '../tables/boundaries.js';
import { carryOver } from './carry-over.js';
import { stretchesOf } from './charges.js';
import { DUMP_OPENING, readPieces } from './dump.js';
import { isGeofenceFile, readGeofences } from './geofences.js';
import { readHistory } from './history.js';
import { takeReadings } from './readings.js';
import { safeCopy } from './safe-copy.js';
import { survey } from './survey.js';
import { WallClock } from './wall-clock.js';

/** Reads the file twice, since the drives and charges come before their positions, and after their readings. */
async function* readDump(path: string, options: SourceOptions): SourceReader {
  const clock = new WallClock(zoneOf(options, 'TeslaLogger', 'of the machine that TeslaLogger ran on'));
  const batch = emptyBatch();
  const history = readHistory(await survey(path, clock), clock, options, batch);
  yield* readingBatches(batch, readPieces(path), (piece, into) =>
    takeReadings(history, piece, options.now, into),
  );
  const boundaries = boundarySignals(history.drives.all, history.charges.all.flatMap(stretchesOf));
  yield* closingBatches([...history.signals, ...boundaries]);
  return carryOver(history);
}

export const teslaLoggerDump: FileFormat = {
  name: 'teslalogger',
  recognises: ({ text }) => DUMP_OPENING.test(text),
  read: readDump,
  safeCopy,
};

export const teslaLoggerGeofences: FileFormat = {
  name: 'teslalogger',
  recognises: ({ text }) => isGeofenceFile(text),
  read: readGeofences,
};

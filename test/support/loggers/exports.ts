import { gzipSync } from 'node:zlib';
import { dumpOf } from '../teslalogger/tables.js';
import { PRECISION, type Precision } from './bounds.js';
import type { Recording } from './recording.js';
import { writeTeslaFi } from './teslafi.js';
import { teslaLoggerRows } from './teslalogger.js';
import { writeTeslaMate } from './teslamate.js';
import { writeTessie } from './tessie.js';

/** The file that an owner of each logger would bring. */
export const EXPORTS: {
  title: string;
  precision: Precision;
  write(recording: Recording): string | Buffer;
}[] = [
  { title: 'TeslaMate', precision: PRECISION.teslamate, write: writeTeslaMate },
  { title: 'TeslaFi', precision: PRECISION.teslafi, write: writeTeslaFi },
  {
    title: 'Tessie in miles, with empty columns',
    precision: PRECISION.tessie,
    write: (recording) => writeTessie(recording).zip,
  },
  {
    title: 'Tessie in kilometres, with every column',
    precision: PRECISION.tessie,
    write: (recording) => writeTessie(recording, { metric: true, full: true }).zip,
  },
  {
    title: 'TeslaLogger',
    precision: PRECISION.teslalogger,
    write: (recording) => gzipSync(dumpOf(teslaLoggerRows(recording))),
  },
];

import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { readPieces } from './dump.js';
import { writeTuple } from './sql-text.js';

const OPENING = '-- MariaDB dump without its secrets\n';

async function* statementsOf(path: string): AsyncGenerator<string> {
  yield OPENING;
  for await (const { table, columns, rows, refusals } of readPieces(path)) {
    yield `INSERT INTO \`${table}\` (${columns.join()}) VALUES\n${rows.map(writeTuple).join(',\n')};\n`;
    yield refusals.map(({ where, reason }) => `-- Refused in ${where}: ${reason}\n`).join('');
  }
  yield '-- Dump completed\n';
}

/** A dump that reads the same, and holds only what is read. Null if this one is such a copy. */
export function safeCopy(path: string, head: string): AsyncIterable<Uint8Array> | null {
  if (head.startsWith(OPENING)) return null;
  // The pipeline's errors surface where its last stream is read.
  return pipeline(statementsOf(path), createGzip({ level: 1 }), () => {});
}

import { OperatorError } from '../../../domain/errors.js';
import { NotSignals, readHead, readSignalFile, unreadable } from '../../../signals/files/index.js';
import type { ImportNeeds } from '../needs.js';
import type { FileFormat, SourceOptions, SourceReader } from './source.js';
import { teslaFi } from './sources/teslafi/index.js';
import { teslaLoggerDump, teslaLoggerGeofences } from './sources/teslalogger/index.js';
import { readTeslaMateDatabase, teslaMateDump } from './sources/teslamate/index.js';
import { bundlesTessie, tessie } from './sources/tessie/index.js';
import { voltrailFormats } from './sources/voltrail/index.js';

export const LIVE_DATABASE = 'TeslaMate database';

export interface Source {
  /** What messages call it. */
  name: string;
  format: string;
  read(options: SourceOptions): SourceReader;
  /** See `FileFormat`. */
  safeCopy?(): AsyncIterable<Uint8Array> | null;
  /** Takes out of a message what its reader must not see. */
  redact(message: string): string;
}

export const FORMATS_READ =
  "Voltrail reads TeslaFi's CSV export, a TeslaMate backup (plain pg_dump), Tessie's export and lists, TeslaLogger's backup and geofences, its own exports of signals, positions or an account (CSV, JSON or Parquet), and JSON Lines of signals or of Tesla's telemetry records";
const TO_PLAIN_DUMP = 'Make it plain SQL with "pg_restore -f teslamate.sql FILE", and import that';
const NOT_IMPORTABLE: [start: RegExp, advice: string][] = [
  [/^PGDMP/, `it is a pg_dump in the custom format. ${TO_PLAIN_DUMP}`],
  [/^toc\.dat\0/, `it is a pg_dump in the tar format. ${TO_PLAIN_DUMP}`],
  [
    /^PK\p{Cc}{2}/u,
    `it is a zip archive or a spreadsheet. Unpack it and import the files in it, or save it as CSV. ${FORMATS_READ}`,
  ],
  [/^VOLTRAIL BACKUP /, 'it is a backup of a whole install. Use "voltrail restore FILE"'],
];

/** It comes last and takes anything, since its reader can say why a file is not JSON. */
const jsonLines: FileFormat = {
  name: 'JSON Lines',
  recognises: () => true,
  async *read(path, { now }) {
    try {
      for await (const { signals, refusals, progress } of readSignalFile(path, now)) {
        yield {
          signals,
          rowsTaken: signals.length,
          refusals: refusals.map(({ line, reason }) => ({ where: `line ${line}`, reason })),
          progress,
        };
      }
    } catch (error) {
      throw error instanceof NotSignals ? new OperatorError(`${error.message} ${FORMATS_READ}.`) : error;
    }
    return { vehicles: [] };
  },
};

async function identify(needs: ImportNeeds, path: string): Promise<{ format: FileFormat; head: string }> {
  if (await bundlesTessie(path)) return { format: tessie, head: '' };
  const head = await readHead(path);
  for (const [start, advice] of NOT_IMPORTABLE) if (start.test(head.text)) throw unreadable(path, advice);
  const formats = [
    ...voltrailFormats(needs),
    teslaMateDump,
    teslaLoggerDump,
    teslaFi,
    tessie,
    teslaLoggerGeofences,
  ];
  return { format: formats.find((one) => one.recognises(head)) ?? jsonLines, head: head.text };
}

/** Tells the format by content. Messages call the file `name`. */
export async function openFile(needs: ImportNeeds, path: string, name: string): Promise<Source> {
  const redact = (message: string): string => message.replaceAll(path, () => name);
  const { format, head } = await identify(needs, path).catch((error: Error) => {
    throw new OperatorError(redact(error.message));
  });
  return {
    name,
    format: format.name,
    read: (options) => format.read(path, options, name),
    safeCopy: () => format.safeCopy?.(path, head) ?? null,
    redact,
  };
}

export function isDatabaseUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//i.test(text);
}

/** Its name has neither the user, the password nor the query, which may hold one. */
export function openDatabase(url: string): Source {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  // An unescaped / ? or # in a password ends the host early, and leaves the rest of it further on.
  if (
    !parsed ||
    !isDatabaseUrl(url) ||
    `${parsed.pathname}${parsed.hash}`.includes('@') ||
    /^\?[^=]*@/.test(parsed.search)
  ) {
    throw new OperatorError(
      'The database URL is not valid. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode the password.',
    );
  }
  const name = `postgres://${parsed.host}${parsed.pathname}`;
  return {
    name,
    format: LIVE_DATABASE,
    read: (options) => readTeslaMateDatabase(url, options),
    redact: (message) => message.replaceAll(url, () => name).replaceAll(`:${parsed.password}@`, '@'),
  };
}

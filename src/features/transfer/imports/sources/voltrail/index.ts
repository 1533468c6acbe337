import { findCsvHeader, firstObject, unreadable } from '../../../../../signals/files/index.js';
import { SETTINGS_FORMAT } from '../../../account/settings-schema.js';
import type { ImportNeeds } from '../../../needs.js';
import type { FileFormat } from '../../source.js';
import { accountFormat } from './account.js';
import { csvPositions, jsonPositions } from './positions.js';
import { inBatches } from './rows.js';
import { csvSignals, jsonSignals, parquetSignals } from './signals.js';

const isHeader = (columns: string[]): boolean =>
  columns.includes('started_at') &&
  columns.some((name) => /^(\w+_)?(distance_m|energy_added_wh)$/.test(name));

function refusing(name: string, recognises: FileFormat['recognises'], cause: string): FileFormat {
  return {
    name,
    recognises,
    read: (path) =>
      inBatches({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(unreadable(path, cause)) }) }),
  };
}

/** Exports that hold no signals. Each is told from an unknown file, so that the message can say what to do. */
const withoutSignals: FileFormat[] = [
  refusing(
    'Voltrail drives, charges or trips',
    ({ text }) => isHeader(Object.keys(firstObject(text))) || findCsvHeader(text, isHeader) !== null,
    'it is an export of drives, charges or trips, which Voltrail derives from signals. Export the signals or the account, and import that',
  ),
  refusing(
    'Voltrail settings',
    ({ text }) => new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${SETTINGS_FORMAT}"`).test(text),
    'it is a settings export. Send it to POST /api/v1/settings/import',
  ),
];

/** Voltrail's own exports. They are in SI already, so they must be tried before Tesla's JSON. */
export function voltrailFormats(needs: ImportNeeds): FileFormat[] {
  return [
    accountFormat(needs),
    parquetSignals,
    jsonSignals,
    csvSignals,
    jsonPositions,
    csvPositions,
    ...withoutSignals,
  ];
}

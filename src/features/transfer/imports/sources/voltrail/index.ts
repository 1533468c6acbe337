import type { ImportNeeds } from '../../../needs.js';
import type { FileFormat } from '../../source.js';
import { accountFormat } from './account.js';
import { withoutSignals } from './derived.js';
import { parquetSignals } from './parquet.js';
import { csvPositions, jsonPositions } from './positions.js';
import { csvSignals, jsonSignals } from './signals.js';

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

import { parseJson } from '../../../../../domain/json.js';
import { csvNumber, findCsvHeader, firstObject } from '../../../../../signals/files/index.js';
import { SIGNAL_COLUMNS } from '../../../account/signal-rows.js';
import type { FileFormat } from '../../source.js';
import { csvBoolean, csvRows, hasAll } from './csv-rows.js';
import { inBatches, jsonRows, storedSignal } from './rows.js';

const isHeader = hasAll(SIGNAL_COLUMNS);

/** By the row's type. Undefined when the cell is not of that type. */
const READERS = new Map<string, (cell: string, decimalComma: boolean) => unknown>([
  ['number', csvNumber],
  ['boolean', csvBoolean],
  ['text', (cell) => cell || undefined],
  ['json', parseJson],
  ['null', (cell) => (cell === '' ? null : undefined)],
]);

export const csvSignals: FileFormat = {
  name: 'Voltrail signals (CSV)',
  recognises: ({ text }) => findCsvHeader(text, isHeader) !== null,
  read: (path, { now }) =>
    inBatches(
      csvRows(path, isHeader, ({ type = '', value_si: cell = '', ...cells }, decimalComma) => {
        const read = READERS.get(type.toLowerCase());
        if (!read) return `The type must be one of ${[...READERS.keys()].join(', ')}.`;
        const value_si = read(cell, decimalComma);
        if (value_si === undefined) return `The value_si is not of the type ${type}.`;
        return storedSignal({ ...cells, value_si }, now);
      }),
    ),
};

export const jsonSignals: FileFormat = {
  name: 'Voltrail signals (JSON)',
  recognises: ({ text }) => 'value_si' in firstObject(text),
  read: (path, { now }) => inBatches(jsonRows(path, (object) => storedSignal(object, now))),
};

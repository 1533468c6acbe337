import { sum } from '../../../../../domain/battery/statistics.js';
import { OperatorError } from '../../../../../domain/errors.js';
import { findCsvHeader } from '../../../../../signals/files/index.js';
import type { RefusedRow } from '../../schema.js';
import {
  type FileFormat,
  MAX_HELD_REFUSALS,
  type SourceBatch,
  type SourceOptions,
  type SourceReader,
} from '../../source.js';
import { isTessieHeader, namedVin, type Table, tablesAt, vinMissing } from './files.js';
import { carriedOver, type Found } from './found.js';
import { isListHeader, readList } from './lists.js';
import { readStates } from './states.js';

export { bundlesTessie } from './files.js';

/** Names the table in what is said about it, and gives up on one that is mostly unreadable. */
async function* readTable(
  table: Table,
  vin: string,
  options: SourceOptions,
): AsyncGenerator<SourceBatch, Found> {
  const reader = (isListHeader(table.header) ? readList : readStates)(table, vin, options);
  const named = (text: string): string => (table.inner ? `${table.inner}: ${text}` : text);
  let [taken, refused] = [0, 0];
  let first: RefusedRow | undefined;
  const giveUp = (cause: string): OperatorError =>
    new OperatorError(`${cause} The first is on ${first?.where}: ${first?.reason}`);
  try {
    for (let next = await reader.next(); ; next = await reader.next()) {
      if (next.done) {
        if (first && taken === 0 && !table.inner) throw giveUp('No row can be read.');
        return { ...next.value, warnings: next.value.warnings.map(named) };
      }
      const { rowsTaken, refusals } = next.value;
      [taken, refused] = [taken + rowsTaken, refused + refusals.length];
      first ??= refusals[0];
      if (refused > Math.max(MAX_HELD_REFUSALS, taken)) throw giveUp('Most rows cannot be read.');
      yield {
        ...next.value,
        refusals: refusals.map(({ where, reason }) => ({ where: named(where), reason })),
      };
    }
  } catch (error) {
    const isNamed = !(error instanceof OperatorError) || error.message.includes(table.inner);
    throw isNamed ? error : new OperatorError(named(error.message));
  } finally {
    await reader.return({ warnings: [] });
  }
}

async function* read(path: string, options: SourceOptions, name = path): SourceReader {
  const { tables, others } = await tablesAt(path);
  const warnings = others.map((other) => `${other} is none of Tessie's tables, and was left out.`);
  const named = new Set(tables.flatMap((table) => namedVin(table, name) ?? []));
  if (options.vin && named.size > 1)
    throw new OperatorError('Its folders are named after several cars, so leave out --vin (API: vin).');
  if (options.vin && named.size > 0 && !named.has(options.vin))
    warnings.push(`It is named after ${[...named]}, but was read as ${options.vin}, as you asked.`);
  const cars = tables.map((table) => ({ table, vin: options.vin ?? namedVin(table, name) ?? vinMissing() }));

  const found = new Map<string, Found[]>();
  const bytes = sum(tables, ({ size }) => size);
  let [bytesRead, rows] = [0, 0];
  for (const { table, vin } of cars) {
    const reader = readTable(table, vin, options);
    try {
      let next = await reader.next();
      for (; !next.done; next = await reader.next()) {
        rows += next.value.rowsTaken + next.value.refusals.length;
        yield { ...next.value, progress: (bytesRead + next.value.progress * table.size) / bytes };
      }
      found.set(vin, [...(found.get(vin) ?? []), next.value]);
    } finally {
      await reader.return({ warnings: [] });
    }
    bytesRead += table.size;
  }
  if (rows === 0) return { vehicles: [], warnings: [...warnings, 'The file has a header and no rows.'] };
  const carried = carriedOver(found);
  return { ...carried, warnings: [...warnings, ...carried.warnings] };
}

/** Its `path` may also be a folder or a zip archive. */
export const tessie: FileFormat = {
  name: 'tessie',
  recognises: ({ text }) => findCsvHeader(text, isTessieHeader) !== null,
  read,
};

import { sum } from '../../../../../domain/battery/statistics.js';
import { firstObject, unreadable } from '../../../../../signals/files/index.js';
import { ACCOUNT_FORMAT, AccountHeader, AccountRecord } from '../../../account/account-schema.js';
import { restoreAdditions } from '../../../account/additions.js';
import { newerVersion } from '../../../account/versions.js';
import type { ImportNeeds } from '../../../needs.js';
import type { FileFormat, SourceOptions, SourceReader, SourceVehicle } from '../../source.js';
import { type Fields, inBatches, jsonRows, type Row, storedSignal } from './rows.js';

const ISSUES_NAMED = 5;

function checkHeader(path: string, header: Fields): void {
  const newer = newerVersion('account', header.version);
  if (newer) throw unreadable(path, newer);
  if (!AccountHeader.safeParse(header).success)
    throw unreadable(path, 'its first line is not the header of an account export');
}

function countWarnings(records: AccountRecord[], counts: Map<unknown, number>): string[] {
  const end = records.find((record) => record.kind === 'end');
  if (!end)
    return ['The file is cut off: its end line is missing, and so is part of the account. Export it again.'];
  return Object.entries(end.counts)
    .filter(([kind, count]) => (counts.get(kind) ?? 0) !== count)
    .map(
      ([kind, count]) =>
        `The file was changed: it should hold ${count} ${kind} lines, but holds ${counts.get(kind) ?? 0}.`,
    );
}

function totalsOf(records: AccountRecord[], vin: string): Omit<SourceVehicle, 'vin' | 'name'> {
  const drives = records.filter((record) => record.kind === 'drive').filter((drive) => drive.vin === vin);
  const charges = records.filter((record) => record.kind === 'charge').filter((charge) => charge.vin === vin);
  return {
    drives: drives.length,
    distance_m: sum(drives, ({ distance_m }) => distance_m ?? 0),
    charges: charges.length,
    energy_added_wh: sum(charges, ({ energy_added_wh }) => energy_added_wh ?? 0),
  };
}

async function* readAccount(needs: ImportNeeds, path: string, { now }: SourceOptions): SourceReader {
  const records: AccountRecord[] = [];
  const counts = new Map<unknown, number>();
  function convert(object: Fields): Row['result'] | null {
    const isFirst = counts.size === 0;
    counts.set(object.kind, (counts.get(object.kind) ?? 0) + 1);
    if (isFirst) {
      checkHeader(path, object);
      return null;
    }
    if (object.kind === 'signal') return storedSignal(object, now);
    const { data, error } = AccountRecord.safeParse(object);
    if (error)
      return error.issues
        .slice(0, ISSUES_NAMED)
        .map(({ path: field, message }) => `${field.join('.')}: ${message}.`)
        .join(' ');
    records.push(data);
    return null;
  }

  yield* inBatches(jsonRows(path, convert));
  const vehicles = records
    .filter((record) => record.kind === 'vehicle')
    .map(({ vin, name }) => ({ vin, name, ...totalsOf(records, vin) }));
  const additions = records
    .filter((record) => record.kind !== 'address' && record.kind !== 'end')
    .filter((record) => record.kind !== 'vehicle' || Object.keys(record.labels ?? {}).length > 0);
  const warnings = countWarnings(records, counts);
  return {
    vehicles,
    addresses: records.filter((record) => record.kind === 'address'),
    warnings,
    finish: async (target) => void warnings.push(...(await restoreAdditions(needs, additions, target))),
  };
}

export function accountFormat(needs: ImportNeeds): FileFormat {
  return {
    name: 'Voltrail account',
    recognises: ({ text }) => firstObject(text).format === ACCOUNT_FORMAT,
    read: (path, options) => readAccount(needs, path, options),
  };
}

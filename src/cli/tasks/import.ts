import { AppError, OperatorError } from '../../domain/errors.js';
import { ChargeEntity, DriveEntity } from '../../features/history/index.js';
import {
  type Import,
  type ImportNeeds,
  isDatabaseUrl,
  listRefusals,
  type Reconciliation,
  type RunOptions,
  runImport,
  undoImport,
} from '../../features/transfer/index.js';
import type { Output, Task } from './task.js';

interface GivenFile {
  /** Absolute, since a server with another working directory may be the one to read it. Or a database's URL. */
  path: string;
  /** As it was typed. */
  name: string;
}

export type ImportFlags = Omit<RunOptions, 'onProgress'> & { undo?: string | undefined };

const MOST_REFUSALS_SHOWN = 100;

function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}

/** The other formats' names are fit to print. */
const TITLES: Record<string, string> = {
  teslafi: 'a TeslaFi export',
  teslalogger: 'a TeslaLogger backup',
  teslamate: 'a TeslaMate backup',
  tessie: 'a Tessie export',
};
const titleOf = (format: string | null): string | null => TITLES[format ?? ''] ?? format;

function thousands(amount: number | null | undefined, unit: string): string {
  if (amount === null || amount === undefined) return '-';
  return `${(amount / 1000).toLocaleString('en-US', { minimumFractionDigits: 1, maximumFractionDigits: 1 })} ${unit}`;
}

async function describeVehicle({ db }: ImportNeeds, id: number, vin: string): Promise<string> {
  const drives = await db.em().count(DriveEntity, { vehicle_id: id });
  const charges = await db.em().count(ChargeEntity, { vehicle_id: id });
  return `Vehicle ${id} (${vin}) now has ${count(drives, 'drive')} and ${count(charges, 'charge')}.`;
}

/** Nothing for a source that keeps no figures of its own. */
function reconciliationTable({ from, to, source, ours }: Reconciliation): string[] {
  if (!from || !to || Object.values(source).every((figure) => figure === null)) return [];
  const rows = [
    [`${from.slice(0, 10)} to ${to.slice(0, 10)}`, 'Source', 'Voltrail'],
    ['Drives', source.drives, ours?.drives],
    ['Distance', thousands(source.distance_m, 'km'), thousands(ours?.distance_m, 'km')],
    ['Distance in gaps', null, thousands(ours?.gap_distance_m, 'km')],
    ['Charges', source.charges, ours?.charges],
    ['Energy added', thousands(source.energy_added_wh, 'kWh'), thousands(ours?.energy_added_wh, 'kWh')],
    ['Energy gained unseen', null, thousands(ours?.inferred_energy_wh, 'kWh')],
  ];
  return rows.map(
    ([label, ...cells]) =>
      `  ${String(label).padEnd(24)}${cells.map((cell) => String(cell ?? '-').padStart(15)).join('')}`,
  );
}

async function warnAbout(
  { db }: ImportNeeds,
  { id, refused, report }: Import,
  name: string,
  output: Output,
): Promise<void> {
  for (const { where, reason } of await listRefusals(db, id, { limit: MOST_REFUSALS_SHOWN, offset: 0 }))
    output.warn(`${name}: ${where}: ${reason}`);
  if (refused > MOST_REFUSALS_SHOWN)
    output.warn(`${name}: and ${refused - MOST_REFUSALS_SHOWN} more refusals`);
  for (const { field, count: amount, resembles } of report?.unknown_fields ?? []) {
    if (!resembles) continue;
    output.warn(
      `${name}: ${count(amount, 'signal')} stored under the unknown field ${field}. Did you mean ${resembles}?`,
    );
  }
  for (const warning of report?.warnings ?? []) output.warn(`${name}: ${warning}`);
}

async function importOne(
  needs: ImportNeeds,
  file: GivenFile,
  flags: ImportFlags,
  output: Output,
): Promise<boolean> {
  // A URL holds a password.
  const live = isDatabaseUrl(file.path);
  const onProgress = (fraction: number): void => output.progress(live ? 'TeslaMate' : file.name, fraction);
  const result = await runImport(needs, file.path, { ...flags, onProgress });
  const { id, accepted, duplicates, refused, report, dry_run } = result;
  const name = live ? result.name : file.name;
  await warnAbout(needs, result, name, output);
  output.print(
    duplicates === null
      ? `${name}: ${count(accepted, 'signal')} read, ${refused} refused. This was a dry run: nothing has changed.`
      : `${name}: ${count(accepted, 'signal')} taken, ${count(duplicates, 'duplicate')}, ${refused} refused.`,
  );
  for (const vehicle of report?.vehicles ?? []) {
    const { vehicle_id, vin } = vehicle;
    if (vehicle_id === null) output.print(`${vin} would become a new vehicle.`);
    else
      output.print(
        dry_run ? `${vin} is vehicle ${vehicle_id}.` : await describeVehicle(needs, vehicle_id, vin),
      );
    for (const line of reconciliationTable(vehicle)) output.print(line);
  }
  const extras = report ? report.geofences + report.costs + report.addresses : 0;
  if (report && extras > 0) {
    const list = `${count(report.geofences, 'geofence')}, ${count(report.costs, 'cost')} and ${count(report.addresses, 'address', 'addresses')}`;
    output.print(`${dry_run ? 'Found' : 'Carried over'} ${list}.`);
  }
  if (report?.tags) output.print(`${dry_run ? 'Found' : 'Carried over'} ${count(report.tags, 'tag')}.`);
  // Even an import of nothing but duplicates holds them, until it is undone. So does a list, whose rows are no signals.
  const isList = result.format === 'tessie' && result.rows_taken > 0;
  const usable = isList || accepted + (duplicates ?? 0) + extras > 0;
  if (!dry_run && usable)
    output.print(
      `Read ${count(result.rows_taken, 'row')} as ${titleOf(result.format)}. To take this back: voltrail import --undo ${id}`,
    );
  return usable;
}

async function undo(needs: ImportNeeds, id: string, output: Output): Promise<number> {
  if (!/^\d{1,9}$/.test(id)) throw new OperatorError('--undo takes the number of an import.');
  const { name } = await undoImport(needs, Number(id)).catch((error) => {
    throw error instanceof AppError ? new OperatorError(`Cannot undo import ${id}. ${error.message}`) : error;
  });
  output.print(`Import ${id} (${name}) is undone.`);
  return 0;
}

/** A file that cannot be read does not stop the others, but makes the exit code 1. */
export const importTask: Task<ImportNeeds, { files: GivenFile[] } & ImportFlags> = async (
  needs,
  { files, ...flags },
  output,
) => {
  if (flags.undo !== undefined) return undo(needs, flags.undo, output);
  let exitCode = 0;
  for (const file of files) {
    try {
      if (!(await importOne(needs, file, flags, output))) exitCode = 1;
    } catch (error) {
      if (!(error instanceof OperatorError)) throw error;
      output.warn(error.message);
      exitCode = 1;
    }
  }
  return exitCode;
};

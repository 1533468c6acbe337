import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { AppError, OperatorError } from '../../domain/errors.js';
import { INSTALL, INSTALL_USER_ID, UserEntity } from '../../features/accounts/index.js';
import {
  type Chunks,
  driveRoute,
  ExportFormat,
  type ExportNeeds,
  ExportType,
  exportFile,
  periodOf,
  periodRoute,
  planExport,
  type Route,
  RouteFormat,
  routeFile,
  tripRoute,
} from '../../features/transfer/index.js';
import { writeWhole } from '../../platform/files.js';
import { type Caller, Id, type Period, readPeriod, spellings } from '../../platform/procedure/index.js';
import type { Output, Task } from './task.js';

export type ExportOptions = Partial<
  Record<'vehicle' | 'format' | 'from' | 'to' | 'drive' | 'trip' | 'user', string>
>;

interface ExportArgs extends ExportOptions {
  type: string;
  /** Absolute, since a server with another working directory may be the one to write it. */
  path: string;
}

function choose<Choice extends string>(what: string, given: string, choices: readonly Choice[]): Choice {
  const found = choices.find((choice) => choice === given.toLowerCase());
  if (!found) throw new OperatorError(`${what} must be one of ${choices.join(', ')}, not "${given}".`);
  return found;
}

function formatOf<Format extends string>({ format, path }: ExportArgs, choices: readonly Format[]): Format {
  return format
    ? choose('--format', format, choices)
    : choose("Without --format, the file's extension", extname(path).slice(1), choices);
}

function idOf(option: string, given: string): number {
  const id = Id.safeParse(Number(given)).data;
  if (id === undefined) throw new OperatorError(`${option} takes an id, not "${given}".`);
  return id;
}

function boundsOf({ settings }: ExportNeeds, { userId }: Caller, { from, to }: ExportArgs): Promise<Period> {
  for (const [option, given] of Object.entries({ from, to })) {
    const fault = spellings.start.safeParse(given).error?.issues[0];
    if (fault) throw new OperatorError(`--${option}: ${fault.message}.`);
  }
  return readPeriod({ start: from, end: to }, () => settings.timezoneOf(userId));
}

/** Without `--user`, the operator: every vehicle, in the first admin's zone and units. */
async function callerOf(
  { db, directory }: ExportNeeds,
  { user }: ExportArgs,
  isAccount: boolean,
): Promise<Caller> {
  if (user === undefined && !isAccount) return INSTALL;
  const found = await db.em().findOne(UserEntity, user === undefined ? INSTALL_USER_ID : { subject: user });
  const caller = found && (await directory.callerFor(found.id));
  if (!caller)
    throw new OperatorError(user ? `There is no user "${user}".` : 'Name the account with --user.');
  return caller;
}

async function vehicleOf(
  { registry }: ExportNeeds,
  caller: Caller,
  given?: string,
): Promise<number | undefined> {
  if (given === undefined) return undefined;
  const id = /^\d{1,9}$/.test(given) ? Number(given) : await registry.idOf(given.toUpperCase());
  if (!id || !(await registry.vinOf(id))) throw new OperatorError(`No vehicle has the id or VIN "${given}".`);
  assertReadable(caller, id);
  return id;
}

function assertReadable({ vehicleIds, subject }: Caller, vehicleId: number): void {
  if (vehicleIds?.has(vehicleId) === false)
    throw new OperatorError(`${subject} may not read vehicle ${vehicleId}.`);
}

async function routeOf(needs: ExportNeeds, caller: Caller, args: ExportArgs): Promise<Route> {
  const vehicleId = await vehicleOf(needs, caller, args.vehicle);
  if ([args.drive, args.trip, args.vehicle].filter(Boolean).length !== 1)
    throw new OperatorError('A route needs exactly one of --drive, --trip and --vehicle.');
  if (vehicleId) return periodRoute(needs, vehicleId, periodOf(await boundsOf(needs, caller, args)));
  if (args.from || args.to)
    throw new OperatorError('--from and --to go with --vehicle, not with a drive or trip.');
  const route = await (args.trip
    ? tripRoute(needs, idOf('--trip', args.trip))
    : driveRoute(needs, idOf('--drive', args.drive ?? '')));
  assertReadable(caller, route.vehicleId);
  return route;
}

async function contentOf(needs: ExportNeeds, args: ExportArgs, output: Output): Promise<Chunks> {
  const type = choose('The type', args.type, [...ExportType.options, 'route', ...RouteFormat.options]);
  const isAccount = type === 'account' || type === 'backup';
  const caller = await callerOf(needs, args, isAccount);
  if (type === 'route' || type === 'gpx' || type === 'geojson') {
    const format = type === 'route' ? formatOf(args, RouteFormat.options) : type;
    return routeFile(await routeOf(needs, caller, args), format).open();
  }
  if (args.drive || args.trip) throw new OperatorError('--drive and --trip go with the type route.');
  const plan = await planExport(needs, caller, {
    type,
    format: isAccount && !args.format ? undefined : formatOf(args, ExportFormat.options),
    vehicle_id: await vehicleOf(needs, caller, args.vehicle),
    ...(await boundsOf(needs, caller, args)),
  });
  return exportFile(needs, caller, plan, (fraction) => output.progress(`Exporting ${type}`, fraction));
}

export const exportTask: Task<ExportNeeds, ExportArgs> = async (needs, args, output) => {
  // The finished file is renamed into place, which would replace a device or a pipe.
  if ((await stat(args.path).catch(() => null))?.isFile() === false)
    throw new OperatorError(`${args.path} is not a regular file.`);
  const content = await contentOf(needs, args, output).catch((error) => {
    throw error instanceof AppError ? new OperatorError(error.message) : error;
  });
  const { size } = await writeWhole(args.path, content);
  output.print(`Wrote ${size.toLocaleString('en-US')} bytes to ${args.path}.`);
  return 0;
};

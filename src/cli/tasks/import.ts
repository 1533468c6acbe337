import { OperatorError } from '../../domain/errors.js';
import { INSTALL_USER_ID } from '../../features/access/index.js';
import { importFile } from '../../features/imports/index.js';
import type { Services } from '../../platform/services.js';
import type { Output, Task } from './task.js';

interface GivenFile {
  /** Absolute, since a server with another working directory may be the one to read it. */
  path: string;
  /** As it was typed. */
  name: string;
}

const MOST_REFUSALS_SHOWN = 100;

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

async function describeVehicle({ db }: Services, { id, vin }: { id: number; vin: string }): Promise<string> {
  const [totals] = (await db.query(
    `select (select count(*) from drives where vehicle_id = $1) as drives,
       (select count(*) from charges where vehicle_id = $1) as charges`,
    [id],
  )) as [{ drives: number; charges: number }];
  return `Vehicle ${id} (${vin}) now has ${count(totals.drives, 'drive')} and ${count(totals.charges, 'charge')}.`;
}

async function importOne(services: Services, { path, name }: GivenFile, output: Output): Promise<boolean> {
  let refusals = 0;
  const { accepted, duplicates, refused, vehicles, unknownFields } = await importFile(services, path, {
    ownerId: INSTALL_USER_ID,
    onRefusal: ({ line, reason }) => {
      if (++refusals <= MOST_REFUSALS_SHOWN) output.warn(`${name}: line ${line}: ${reason}`);
    },
  });
  if (refusals > MOST_REFUSALS_SHOWN)
    output.warn(`${name}: and ${refusals - MOST_REFUSALS_SHOWN} more refusals`);
  for (const { field, count: amount, resembles } of unknownFields) {
    if (!resembles) continue;
    output.warn(
      `${name}: ${count(amount, 'signal')} stored under the unknown field ${field}. Did you mean ${resembles}?`,
    );
  }
  output.print(
    `${name}: ${count(accepted, 'signal')} taken, ${count(duplicates, 'duplicate')}, ${refused} refused.`,
  );
  for (const vehicle of vehicles) output.print(await describeVehicle(services, vehicle));
  return accepted + duplicates > 0;
}

/** A file that cannot be read does not stop the others, but makes the exit code 1. */
export const importTask: Task<{ files: GivenFile[] }> = async (services, { files }, output) => {
  let exitCode = 0;
  for (const file of files) {
    try {
      if (!(await importOne(services, file, output))) exitCode = 1;
    } catch (error) {
      if (!(error instanceof OperatorError)) throw error;
      output.warn(error.message);
      exitCode = 1;
    }
  }
  return exitCode;
};

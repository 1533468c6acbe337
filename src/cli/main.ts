import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { messageOf, OperatorError } from '../domain/errors.js';
import { readEnvironment } from '../platform/config/index.js';
import { VERSION } from '../platform/package.js';
import type { ExportOptions } from './tasks/export.js';
import type { ImportFlags } from './tasks/import.js';

// Each command loads its own code, so that help is instant and the bridge stays small.

// On a machine with memory to spare, V8 lets garbage grow to four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=40');

const program = new Command('voltrail')
  .description('Records what your Teslas report and serves it as drives, charges and live values.')
  .version(VERSION)
  .showHelpAfterError('Run "voltrail --help" for the commands.')
  .addHelpText(
    'after',
    '\nSettings come from the environment and from .env; see docs/operators/configuration.md.',
  );

program
  .command('serve', { isDefault: true })
  .description('start the server (the default)')
  .action(async () => (await import('./commands/serve.js')).serve(readEnvironment()));

program
  .command('demo')
  .description('start with three simulated cars and 90 days of history')
  // Not .env, which describes the real install.
  .action(async () => (await import('./demo.js')).runDemo(process.env));

program
  .command('import')
  .description('read history from TeslaFi, TeslaMate, Tessie, TeslaLogger, Voltrail exports or JSON Lines')
  .argument('[file...]', "files, Tessie's zip or folder, or the postgres:// URL of TeslaMate's database")
  .option('--timezone <zone>', 'the zone of times that carry none, such as Europe/Oslo')
  .option('--date-order <order>', 'dmy or mdy, for dates that read both ways')
  .option('--vin <vin>', 'the car of rows that name none')
  .option('--currency <code>', 'of costs and prices that name none (default: your setting)')
  .option('--replace', 'first undo the imports that read the same rows in another zone')
  .option('--dry-run', 'read and report, and change nothing')
  .option('--undo <id>', 'remove what that import added')
  .action(async (names: string[], flags: ImportFlags, command: Command) => {
    if (flags.undo === undefined && names.length === 0)
      command.error("error: missing required argument 'file'");
    if (flags.undo !== undefined && (names.length > 0 || flags.dryRun))
      command.error('error: --undo takes neither files nor --dry-run');
    const { runTask } = await import('./tasks/run.js');
    const files = names.map((name) => ({
      name,
      path: /^postgres(ql)?:\/\//i.test(name) ? name : resolve(name),
    }));
    process.exitCode = await runTask({ task: 'import', args: { files, ...flags } });
  });

program
  .command('export')
  .description('write records, signals, a route or an account to a file')
  .argument('<type>', 'drives, charging, trips, positions, analytics, logbook, signals, route or account')
  .argument('<file>')
  .option('--vehicle <id-or-vin>', 'only this vehicle')
  .option('--format <format>', "csv, json, parquet, gpx or geojson; by default the file's extension")
  .option('--from <date-or-time>', 'the first day, or the earliest time')
  .option('--to <date-or-time>', 'the last day, or the time to stop before')
  .option('--drive <id>', 'the drive whose route to write')
  .option('--trip <id>', 'the saved trip whose route to write')
  .option('--user <name>', "use this user's vehicles, time zone and units")
  .action(async (type: string, file: string, options: ExportOptions) => {
    const { runTask } = await import('./tasks/run.js');
    process.exitCode = await runTask({ task: 'export', args: { ...options, type, path: resolve(file) } });
  });

program
  .command('backup')
  .description('write the whole install to one file, whether or not the server is running')
  .argument('<file>')
  .option('--verify', 'check an existing backup instead, and change nothing')
  .action(async (file: string, options: { verify?: boolean }) => {
    const { backup, verify } = await import('./commands/archive.js');
    process.exitCode = await (options.verify ? verify : backup)(resolve(file));
  });

program
  .command('restore')
  .description("verify a backup, then replace this install's data with it")
  .argument('<file>')
  .option('--force', 'go ahead even though this install has data')
  .option('--take-over', "replace the backup's install, which is gone for good, and drain its MQTT sessions")
  .action(async (file: string, { force = false, takeOver = false }: Record<string, boolean>) => {
    const { restore } = await import('./commands/archive.js');
    process.exitCode = await restore(resolve(file), { force, takeOver });
  });

program
  .command('migrate')
  .description('bring the database up to date; every start does this too')
  .option('--reset-dirty', 'clear the flag that a failed migration left, and try again')
  .action(async (options: { resetDirty?: boolean }) => {
    const { runTask } = await import('./tasks/run.js');
    const { resetDirty } = await import('../platform/database/index.js');
    process.exitCode = await runTask(
      { task: 'migrate', args: null },
      options.resetDirty ? resetDirty : undefined,
    );
  });

program
  .command('doctor')
  .description('check the link to Tesla, and name the next thing to fix')
  .action(async () => {
    const { runTask } = await import('./tasks/run.js');
    process.exitCode = await runTask({ task: 'doctor', args: null });
  });

program
  .command('user')
  .description('recover an account')
  .command('reset')
  .description("clear a user's password, two-factor codes, passkeys and devices, and print a link to sign in")
  .argument('<name>')
  .action(async (name: string) => {
    const { runTask } = await import('./tasks/run.js');
    process.exitCode = await runTask({ task: 'resetUser', args: { name } });
  });

program
  .command('bridge')
  .description("forward the records of Tesla's fleet-telemetry server from Redis to MQTT")
  .action(async () => (await import('./commands/bridge.js')).bridge(readEnvironment()));

program
  .command('keygen')
  .description('print a new value for ENCRYPTION_KEY')
  .action(async () => {
    const { generateKey } = await import('../platform/secrets/key.js');
    process.stdout.write(`${generateKey()}\n`);
  });

program
  .command('forget-secrets')
  .description('count the stored secrets whose key is lost')
  .option('--yes', 'delete them, so that the server starts again')
  .action(async (options: { yes?: boolean }) => {
    const { forgetSecrets } = await import('./commands/forget-secrets.js');
    process.stdout.write(`${await forgetSecrets(readEnvironment(), options.yes === true)}\n`);
  });

try {
  const [word] = process.argv.slice(2);
  const known = ['help', ...program.commands.map((command) => command.name())];
  if (word && !word.startsWith('-') && !known.includes(word))
    program.error(`error: unknown command '${word}'`);
  await program.parseAsync();
} catch (error) {
  const expected = error instanceof OperatorError || !(error instanceof Error);
  process.stderr.write(`${expected ? messageOf(error).replaceAll('\n', ' ') : error.stack}\n`);
  process.exitCode = 1;
}

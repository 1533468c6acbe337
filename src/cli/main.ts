import { resolve } from 'node:path';
import { Command } from 'commander';
import { messageOf, OperatorError } from '../domain/errors.js';
import { readEnvironment } from '../platform/config/index.js';
import { VERSION } from '../platform/package.js';

// Each command loads its own code, so that help is instant and the bridge stays small.

const program = new Command('voltrail')
  .description('Records what your Teslas report and serves it as drives, charges and live values.')
  .version(VERSION)
  .showHelpAfterError('Run "voltrail --help" for the commands.')
  .addHelpText('after', '\nSettings come from the environment and from .env; see docs/configuration.md.');

program
  .command('serve', { isDefault: true })
  .description('start the server (the default)')
  .action(async () => (await import('./commands/serve.js')).serve(readEnvironment()));

program
  .command('demo')
  .description('start with three simulated cars and 90 days of history')
  // Not .env, which describes the real install.
  .action(async () => (await import('./commands/demo.js')).demo(process.env));

program
  .command('import')
  .description('read signals or vendor records from JSON Lines files')
  .argument('<file...>')
  .action(async (names: string[]) => {
    const { runTask } = await import('./tasks/run.js');
    const files = names.map((name) => ({ name, path: resolve(name) }));
    process.exitCode = await runTask({ task: 'import', args: { files } });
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

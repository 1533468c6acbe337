import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These need servers, outside data or minutes. They run only when the command line names them. */
const OPTIONAL = [
  'test/services',
  'test/shared',
  'test/install',
  'test/web',
  'test/bench',
  'test/slow',
  'test/faults',
];

/** These call functions, and need no database, server or build. */
const UNIT = [
  'domain/**/*',
  'structure/*',
  'docs',
  'platform/{certificates,config,csv,for-each-settled,mailbox}',
  'signals/{files/*,live/*,log/codec,bridge/translator,mqtt/packet-reader}',
  'tesla/{signing/*,stream-*}',
].map((files) => `test/${files}.test.ts`);

const isNamed = (folder: string): boolean =>
  process.argv.some((argument, at, all) => argument.includes(folder) && all[at - 1] !== '--exclude');

export default defineConfig(({ mode }) => {
  const onServices = mode === 'services' || isNamed('test/services');
  const runs = (folder: string): boolean => isNamed(folder) || (onServices && folder === 'test/services');
  return {
    // Vite would load graphql's ES build beside the CommonJS one that its other users get from Node.
    resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
    test: {
      include: mode === 'unit' ? UNIT : ['test/**/*.test.ts'],
      exclude: OPTIONAL.filter((folder) => !runs(folder)).map((folder) => `${folder}/**`),
      globalSetup: mode === 'unit' ? [] : ['test/support/global-setup.ts'],
      provide: { onServices },
      // Tests wait for processes and disks as much as they compute, so there are more workers than cores.
      maxWorkers: availableParallelism() + 1,
      // Loading the app takes longer than most files' tests, so a worker does it once.
      isolate: false,
      // With Node's default of 16 MB, a worker collects garbage four times as often.
      execArgv: ['--max-semi-space-size=64'],
      // Limits only catch a hang: a loaded machine must not reach them.
      testTimeout: 300_000,
      hookTimeout: 300_000,
      teardownTimeout: 60_000,
      expect: { poll: { timeout: 60_000, interval: 50 } },
    },
  };
});

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import type { Benchmark } from './report.js';

/** To add a benchmark, write a module that exports `run` and name it here. */
const BENCHMARKS: Record<string, () => Promise<{ run: Benchmark }>> = {
  access: () => import('./access/index.js'),
  changes: () => import('./changes/index.js'),
  disk: () => import('./disk/index.js'),
  history: () => import('./history/index.js'),
  import: () => import('./import/index.js'),
  ingest: () => import('./ingest/index.js'),
  latency: () => import('./latency/index.js'),
  live: () => import('./live/index.js'),
  memory: () => import('./memory/index.js'),
  stream: () => import('./stream/index.js'),
  web: () => import('./web/index.js'),
};

function refuse(problem: string): never {
  const names = Object.keys(BENCHMARKS).join('|');
  console.error(`${problem} Usage: npm run bench -- [${names}]… [--rounds N] [--scale FACTOR]`);
  process.exit(1);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' }, scale: { type: 'string', default: '1' } },
});
const options = { rounds: Number(values.rounds), scale: Number(values.scale) };
if (!Number.isInteger(options.rounds) || options.rounds < 1)
  refuse('--rounds must be a whole number above 0.');
if (!(options.scale > 0)) refuse('--scale must be a number above 0.');

const chosen = (positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)).map(
  (name) => BENCHMARKS[name] ?? refuse(`There is no benchmark "${name}".`),
);
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const load of chosen) await (await load()).run(options);

// Stores a commit's contract in schema/released: npm run contract:snapshot [-- COMMIT] [--allow-breaking]
import { parseArgs } from 'node:util';
import { findBreaks } from './breaks.js';
import { contractOf, git, readReleased, treeAt, writeReleased } from './contract.js';

const { values, positionals } = parseArgs({
  options: { 'allow-breaking': { type: 'boolean' } },
  allowPositionals: true,
});
const commit = git('rev-parse', '--verify', `${positionals[0] ?? 'HEAD'}^{commit}`).trim();
const contract = contractOf(treeAt(commit));
const breaks = values['allow-breaking'] ? [] : findBreaks(readReleased(), contract);

if (breaks.length > 0) {
  console.error(
    `${breaks.join('\n')}\nThese break the last release. If that is meant, add --allow-breaking.`,
  );
  process.exitCode = 1;
} else {
  writeReleased(commit, contract);
  console.log(`schema/released now holds ${commit}.`);
}

import { compile, isBuilt } from '../../scripts/compile.js';
import { fuzz, optionsFrom } from './run.js';

// The parsers run from dist/.
if (!isBuilt()) compile();
const { counts, faults } = await fuzz(optionsFrom(process.env, 1000));
for (const fault of faults) console.error(`${fault}\n`);
console.table(counts);
console.log(`${faults.length} faults`);
if (Object.keys(counts).length === 0) throw new Error('FUZZ_ONLY names no parser.');
process.exitCode = faults.length > 0 ? 1 : 0;

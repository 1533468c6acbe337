// Adds up what .ci/run left in a folder: NAME.status for each step, and vitest's NAME.json for each suite.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readIfPresent } from '../scripts/project.js';

const folder = process.argv[2];
const failures = [];
let passed = 0;
let skipped = 0;

/** Repeated here, since a long log may be cut to its end. */
const causeOf = (message = '') => `\n${message}`.split('\n', 6).join('\n    ').slice(0, 1000);

for (const statusFile of readdirSync(folder).filter((name) => name.endsWith('.status'))) {
  const step = basename(statusFile, '.status');
  const before = failures.length;
  const report = JSON.parse(readIfPresent(join(folder, `${step}.json`)) || '{}');

  for (const file of report.testResults ?? []) {
    const having = (status) => file.assertionResults.filter((test) => test.status === status);
    const [good, bad] = [having('passed'), having('failed')];
    passed += good.length;
    skipped += file.assertionResults.length - good.length - bad.length;
    failures.push(...bad.map((test) => `${step}: ${test.fullName}${causeOf(test.failureMessages[0])}`));
    // A file can fail with no failed test: on loading, or in a hook.
    if (file.status === 'failed' && bad.length === 0)
      failures.push(`${step}: ${file.name}${causeOf(file.message)}`);
  }

  const status = readIfPresent(join(folder, statusFile)).trim();
  if (status !== '0' && failures.length === before) failures.push(`${step}: exit status ${status}`);
}

for (const failure of failures) console.log(`FAILED ${failure}`);
if (skipped > 0) console.log(`${skipped} skipped`);
console.log(`${passed} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;

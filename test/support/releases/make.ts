import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { formatTimestamp, HOUR, MILLISECOND, MINUTE } from '../../../src/domain/time.js';
import { ManualClock } from '../clock.js';
import { fill, LINKED_VINS } from './fill.js';
import { FILES, packFolder, RELEASES } from './fixture.js';
import { answerTo, listReads } from './reads.js';
import { startRelease } from './release.js';
import { readRows } from './rows.js';
import { leaveWorkWaiting, WAITING } from './waiting.js';

// Makes the upgrade fixtures of a release, with that release's own program.
// Usage: npx tsx test/support/releases/make.ts BUILT_CHECKOUT

if (!process.argv[2]) throw new Error("Name the folder of the release's built checkout.");
const checkout = resolve(process.argv[2]);
const commit = execFileSync('git', ['-C', checkout, 'rev-parse', 'HEAD'], { encoding: 'utf8' }).trim();
const target = join(RELEASES, `schema-${(await readdir(join(checkout, 'migrations'))).length}`);
if (existsSync(target)) throw new Error(`${target} exists, and a release's fixtures are never made again.`);

// Some columns take the database's own time, which must not be later than the fixture's.
const due = Math.ceil((Date.now() * MILLISECOND) / MINUTE + 5) * MINUTE;
const clock = new ManualClock(due - HOUR);
const release = await startRelease(checkout, clock, Object.values(LINKED_VINS));

const write = (file: string, text: string) => writeFile(join(target, file), `${text}\n`);
const oneALine = (items: unknown[]) => `[${items.map((item) => `\n${JSON.stringify(item)}`)}\n]`;

try {
  const filled = await fill(release);
  const install = { ...filled, ...(await leaveWorkWaiting(release, filled, due)) };
  const now = formatTimestamp(clock.now());
  for (const rows of WAITING) {
    const found = await release.sql(`select from ${rows.replace(':now', `'${now}'`)}`);
    if (found.length === 0) throw new Error(`Nothing waits in ${rows}.`);
  }
  const reads = [];
  for (const read of listReads(install)) reads.push({ ...read, ...(await answerTo(release.url(), read)) });
  await release.stop();

  await mkdir(target, { recursive: true });
  await release.command('backup', join(target, FILES.backup));
  packFolder(release.env.DATA_DIR, join(target, FILES.folder));
  const tables = Object.entries(await readRows(release.env));
  await write(FILES.rows, `{${tables.map(([name, rows]) => `\n"${name}": ${oneALine(rows)}`)}\n}`);
  await write(FILES.reads, oneALine(reads));
  await write(FILES.install, JSON.stringify({ commit, now, due: formatTimestamp(due), ...install }, null, 2));

  const empty = tables.filter(([, rows]) => rows.length === 0).map(([name]) => name);
  console.log(`Wrote ${target}. Empty tables, of ${tables.length}: ${empty.join(', ') || 'none'}.`);
  for (const { path, status } of reads) if (status !== 200) console.log(`Recorded ${status} for ${path}`);
} catch (error) {
  await rm(target, { recursive: true, force: true });
  throw error;
} finally {
  await release.dispose();
}

// Keeps a copy of your records in step, in a JSON file. With --once it stops when it is up to date.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, VoltrailError } from '@voltrail/client';

const { VOLTRAIL_URL = 'http://localhost:8080', VOLTRAIL_API_KEY, MIRROR_FILE = 'mirror.json' } = process.env;
const LIMIT = 1000;

interface Copy {
  cursor?: string;
  /** By type and id, as in `drive/41`. */
  records: Record<string, unknown>;
}

// A dropped connection loses nothing: the client asks again with the same cursor.
const client = createClient({ url: VOLTRAIL_URL, apiKey: VOLTRAIL_API_KEY, retries: Infinity });
let copy: Copy = existsSync(MIRROR_FILE) ? JSON.parse(readFileSync(MIRROR_FILE, 'utf8')) : { records: {} };

/** Applies one page, and says whether more may follow. */
async function pull(): Promise<boolean> {
  const { changes, next } = await client.changes.list({ after: copy.cursor, limit: LIMIT });
  if (next === copy.cursor && changes.length === 0) return false;
  for (const { type, id, record } of changes) {
    if (record) copy.records[`${type}/${id}`] = record;
    else delete copy.records[`${type}/${id}`];
  }
  copy.cursor = next;
  // One rename stores both, so a crash never leaves the cursor ahead of the copy.
  writeFileSync(`${MIRROR_FILE}.new`, JSON.stringify(copy), { flush: true });
  renameSync(`${MIRROR_FILE}.new`, MIRROR_FILE);
  console.log(`${changes.length} changes, ${Object.keys(copy.records).length} records`);
  return changes.length === LIMIT;
}

for (;;) {
  try {
    if (await pull()) continue;
    if (process.argv.includes('--once')) break;
    await sleep(5000);
  } catch (error) {
    if (!(error instanceof VoltrailError && error.code === 'CURSOR_EXPIRED')) throw error;
    console.log('The cursor has expired. Starting again.');
    copy = { records: {} };
  }
}

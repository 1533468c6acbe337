import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { unreadable } from '../../../../../signals/files/index.js';
import type { Reply } from './parquet-decoder.js';
import type { Fields } from './rows.js';

const HEAP_MB = 1024;
const STALL_MS = 60_000;

function damaged(path: string, cause: string | null): Error {
  const fault = 'its Parquet data is cut off, damaged or not compressed with Snappy';
  return unreadable(path, cause ? `${fault} (${cause})` : fault);
}

/**
 * Decodes in another process. The library trusts every count in a file, so a few damaged bytes can make it
 * spin or exhaust the heap, and the latter would end a server even from a worker thread.
 */
export async function* decodeParquet(
  path: string,
  columns: readonly string[],
): AsyncGenerator<{ rows: Fields[]; total: number }> {
  const child = fork(createRequire(import.meta.url).resolve('#parquet-decoder'), [path, ...columns], {
    execArgv: [`--max-old-space-size=${HEAP_MB}`],
    env: {},
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = new AbortController();
  child.once('exit', () => exited.abort());
  try {
    await once(child, 'spawn');
    for (;;) {
      const stall = setTimeout(() => child.kill('SIGKILL'), STALL_MS);
      // A failure to send shows as the exit.
      child.send('next', () => {});
      const reply = await once(child, 'message', { signal: exited.signal }).then(
        ([message]): Reply => message,
        (): Reply => ({ kind: 'damaged', cause: 'a row group takes too much memory or time' }),
      );
      clearTimeout(stall);
      if (reply.kind === 'end') return;
      if (reply.kind === 'damaged') throw damaged(path, reply.cause);
      if (reply.kind === 'lacking') {
        const lacking = reply.columns.join(', ');
        throw unreadable(path, `it is not a Voltrail signals export: it lacks the columns ${lacking}`);
      }
      yield reply;
    }
  } finally {
    child.kill('SIGKILL');
  }
}

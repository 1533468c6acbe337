import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Writable } from 'node:stream';

/** Aborts when the response closes or the server stops, whichever comes first. */
export function whileOpen(response: ServerResponse, stopping: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    stopping.removeEventListener('abort', abort);
    controller.abort();
  };
  stopping.addEventListener('abort', abort);
  response.once('close', abort);
  if (stopping.aborted || response.closed) abort();
  return controller.signal;
}

/** Resolves when the reader has caught up, or on abort. Pull the next event only then, and memory stays bounded. */
export async function drained(stream: Writable, signal: AbortSignal | undefined): Promise<void> {
  // A broken stream takes any number of writes, so it waits too, for the abort that follows its close.
  while ((stream.writableNeedDrain || stream.destroyed) && signal?.aborted === false) {
    await once(stream, 'drain', { signal }).catch(() => undefined);
  }
}

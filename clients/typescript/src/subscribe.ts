import { bodyOf, fromReply, fromTrpc, VoltrailError } from './error.js';
import { pause } from './retry.js';
import { parseEvents, type ServerEvent } from './sse.js';
import { type Outgoing, type Transport, trpcGet } from './transport.js';
import type { StreamOptions } from './types.js';

const IDLE_TIMEOUT_MS = 45_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15_000;

/** Asking again would get the same answer. */
function isFinal({ status }: VoltrailError): boolean {
  return status > 0 && (status < 500 || status === 501) && status !== 408 && status !== 429;
}

/** One connection's events. A lost connection just ends them; a refusal is the last thing yielded. */
async function* connect(
  transport: Transport,
  outgoing: Outgoing,
  { signal, headers, idleTimeoutMs = IDLE_TIMEOUT_MS }: StreamOptions,
): AsyncGenerator<ServerEvent | VoltrailError> {
  const connection = new AbortController();
  const close = (): void => connection.abort();
  // Only waiting for the server is timed, so a slow consumer does not look like a dead link.
  const unlessIdle = <T>(waiting: Promise<T>): Promise<T> => {
    const timer = setTimeout(close, idleTimeoutMs);
    return waiting.finally(() => clearTimeout(timer));
  };
  const sent = transport.send(outgoing, connection.signal, { accept: 'text/event-stream', ...headers });
  signal?.addEventListener('abort', close);
  if (signal?.aborted) close();
  try {
    const response = await unlessIdle(sent);
    if (!response.body || !response.headers.get('content-type')?.includes('text/event-stream')) {
      yield fromReply(response, await unlessIdle(bodyOf(response)));
      return;
    }
    const reader = response.body.getReader();
    for await (const event of parseEvents(async () => (await unlessIdle(reader.read())).value)) {
      yield event.name === 'serialized-error' ? fromTrpc(JSON.parse(event.data)) : event;
    }
  } catch {
    // The caller reports `down` and connects again.
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

/** Follows a subscription across lost connections, from where it was, until it is aborted or refused. */
export async function* subscribe<Event>(
  transport: Transport,
  path: string,
  input: unknown,
  options: StreamOptions = {},
): AsyncGenerator<Event, void> {
  const { signal, onStatus, onCursor } = options;
  const given: { after?: string } = input ?? {};
  // The event streams give ids only to a caller that names where to start.
  let after = given.after || (path.startsWith('events.') ? 'now' : undefined);
  let retryMs = FIRST_RETRY_MS;
  if (!signal?.aborted) onStatus?.('connecting');
  while (!signal?.aborted) {
    let refusal: VoltrailError | undefined;
    for await (const event of connect(transport, trpcGet(path, { ...given, after }), options)) {
      if (signal?.aborted) return;
      if (event instanceof VoltrailError) {
        refusal = event;
        break;
      }
      if (event.name === 'connected') onStatus?.('open');
      // `connected` also precedes a refusal, so it does not show that the server is well.
      if (event.name === 'ping' || event.name === '') retryMs = FIRST_RETRY_MS;
      if (event.name !== '') continue;
      const data = JSON.parse(event.data);
      if (!event.id || data.event !== 'position') yield data;
      if (!event.id || event.id === after) continue;
      after = event.id;
      onCursor?.(after);
    }
    if (signal?.aborted) return;
    onStatus?.('down');
    if (refusal && isFinal(refusal)) throw refusal;
    const askedMs = (refusal?.retryAfterSeconds ?? 0) * 1000;
    await pause(Math.max(askedMs, retryMs * (0.5 + Math.random() / 2)), signal);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  }
}

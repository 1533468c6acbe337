import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isTrackedEnvelope } from '@trpc/server';
import type { FastifyReply } from 'fastify';
import { SECOND } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import { POSITION } from '../../platform/procedure/index.js';
import { errorBody, reportError } from '../http/errors.js';
import { drained } from '../http/streams.js';
import type { Needs } from '../needs.js';

const HEARTBEAT = 15 * SECOND;

/** Sends a subscription's events until it ends or `signal` aborts. Throws only before the stream has begun. */
export async function sendEvents(
  { clock, log }: Needs<'clock' | 'log'>,
  reply: FastifyReply,
  events: AsyncIterable<object>,
  signal: AbortSignal,
): Promise<void> {
  const report = (thrown: unknown): object =>
    errorBody(reportError(log, thrown, reply.request.routeOptions.url));
  const iterator = events[Symbol.asyncIterator]();
  // A generator runs only once it is pulled. Pulling first means that it is listening by the time the client
  // sees the headers, and that what it refuses at once is an ordinary error reply.
  const first = iterator.next();
  await Promise.race([first, nextTurn()]);

  const response = reply.hijack().raw;
  const finish = (): void => {
    signal.removeEventListener('abort', finish);
    // A stalled reader would never take the end of the stream.
    if (signal.aborted && response.writableNeedDrain) response.destroy();
    else response.end();
    iterator.return?.().catch((thrown) => isAbort(thrown) || report(thrown));
  };
  begin(response);
  void sendHeartbeats(response, clock, signal);
  if (signal.aborted) finish();
  else signal.addEventListener('abort', finish);

  const frameOf = framer();
  try {
    for (let next = await first; !next.done && !signal.aborted; next = await iterator.next()) {
      response.write(frameOf(next.value));
      await drained(response, signal);
      if (signal.aborted) break;
    }
  } catch (thrown) {
    if (!signal.aborted) response.write(frame({ event: 'error', ...report(thrown) }));
  }
  if (!signal.aborted) finish();
}

function begin(response: ServerResponse): void {
  response.setHeader('content-type', 'text/event-stream; charset=utf-8');
  response.setHeader('cache-control', 'no-cache, no-transform');
  response.setHeader('x-accel-buffering', 'no');
  response.write(': connected\n\n');
}

/** Proxies close a connection that stays silent. */
async function sendHeartbeats(response: ServerResponse, clock: Clock, signal: AbortSignal): Promise<void> {
  for (;;) {
    await clock.sleep(HEARTBEAT, signal);
    if (signal.aborted || response.writableEnded) return;
    if (!response.writableNeedDrain) response.write(': heartbeat\n\n');
  }
}

/** Writes one stream's frames with their ids. */
function framer(): (value: object) => string {
  // Some clients overlook an id that comes with no data, so the next event repeats it.
  let position: string | undefined;
  return (value) => {
    const [id, event] = isTrackedEnvelope<object>(value) ? value : [position, value];
    position = event === POSITION ? id : undefined;
    // With no data it raises no event, and a reader that skips comments skips it.
    if (event === POSITION) return `: position\nid: ${id}\n\n`;
    return id ? `id: ${id}\n${frame(event)}` : frame(event);
  };
}

function frame({ event, ...data }: { event?: unknown }): string {
  return `${event === undefined ? '' : `event: ${event}\n`}data: ${JSON.stringify(data)}\n\n`;
}

function isAbort(thrown: unknown): boolean {
  return thrown instanceof Error && thrown.name === 'AbortError';
}

import { z } from 'zod';
import type { RequestInfo } from './gate.js';

// A resumable subscription yields `tracked(cursor, event)`, which each transport spells in its own way.

/** The event that only tells where a stream stands. */
export const POSITION = { event: 'position' } as const;

export const resumption = {
  after: z
    .string()
    .optional()
    .describe('The id or cursor of the last event that you got, or `now`. `Last-Event-ID` overrides it'),
};

/** A client that reconnects by itself repeats its first input, and names its last event beside that. */
export function withLastEventId(input: unknown, { headers }: RequestInfo): unknown {
  if (typeof input !== 'object' || Array.isArray(input)) return input;
  const { lastEventId, ...rest } = input as Record<string, unknown>;
  const after = lastEventId || headers['last-event-id'];
  return after ? { ...rest, after } : rest;
}

/** Calls `leave` once, as soon as the subscriber goes. A generator's own `return` would queue behind a pending `next`. */
export function untilLeft<Event>(
  events: AsyncGenerator<Event, void>,
  signal: AbortSignal | undefined,
  leave: () => void,
): AsyncIterable<Event> {
  let left = false;
  const end = (): void => {
    if (left) return;
    left = true;
    signal?.removeEventListener('abort', end);
    leave();
  };
  signal?.addEventListener('abort', end);
  if (signal?.aborted) end();
  const iterator: AsyncIterator<Event> = {
    next: () => events.next(),
    return: () => {
      end();
      return events.return();
    },
  };
  return { [Symbol.asyncIterator]: () => iterator };
}

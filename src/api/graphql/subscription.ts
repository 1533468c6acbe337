import { isTrackedEnvelope } from '@trpc/server';
import { POSITION } from '../../platform/procedure/index.js';

const DONE: IteratorReturnResult<undefined> = { done: true, value: undefined };

/**
 * Opens a procedure's stream so that ending it aborts the procedure's signal. A generator's own `return`
 * would queue behind a pending `next`, and its listener would stay until another event came.
 */
export async function openStream(
  open: (signal: AbortSignal) => Promise<unknown>,
): Promise<AsyncIterableIterator<unknown>> {
  const controller = new AbortController();
  const source = ((await open(controller.signal)) as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  let releasePending: ((result: IteratorResult<unknown>) => void) | undefined;

  function end(): IteratorReturnResult<undefined> {
    if (controller.signal.aborted) return DONE;
    controller.abort();
    releasePending?.(DONE);
    // The subscriber has gone, so nobody is left to hear of the AbortError.
    source.return?.().catch(() => {});
    return DONE;
  }

  const stream: AsyncIterableIterator<unknown> = {
    async next(): Promise<IteratorResult<unknown>> {
      if (controller.signal.aborted) return DONE;
      try {
        const { done, value } = await new Promise<IteratorResult<unknown>>((resolve, reject) => {
          releasePending = resolve;
          source.next().then(resolve, reject);
        });
        if (done) return end();
        if (!isTrackedEnvelope<object>(value)) return { value };
        const [cursor, event] = value;
        return event === POSITION ? stream.next() : { value: { ...event, cursor } };
      } catch (error) {
        end();
        throw error;
      }
    },
    return: async () => end(),
    [Symbol.asyncIterator]: () => stream,
  };
  return stream;
}

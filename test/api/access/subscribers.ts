import { on, once } from 'node:events';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';

type Headers = Record<string, string>;

/** Reads on until the pattern has arrived, and gives all text so far. Rejects if the stream ends without it. */
export type Until = (pattern: RegExp) => Promise<string>;

function reader(chunks: AsyncIterator<unknown>): Until {
  let received = '';
  return async (pattern) => {
    while (!pattern.test(received)) {
      const { done, value } = await chunks.next();
      if (done) throw new Error(`The stream ended without ${pattern}: ${received}`);
      received += value;
    }
    return received;
  };
}

async function overSse(url: string, headers: Headers): Promise<Until> {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const { body } = await fetch(url, { headers, signal: leaving.signal });
  const until = reader((body as ReadableStream).pipeThrough(new TextDecoderStream()).values());
  await until(/connected/);
  return until;
}

async function connect(url: string, headers: Headers, protocol?: string) {
  const socket = new WebSocket(url.replace('http', 'ws'), protocol, { headers });
  onTestFinished(() => socket.terminate());
  const until = reader(on(socket, 'message', { close: ['close'] }));
  await once(socket, 'open');
  return { until, send: (message: object) => socket.send(JSON.stringify(message)) };
}

/** Each follows every signal that the caller may see, and resolves once it is listening. */
export const SUBSCRIBERS = {
  SSE: (url, headers) => overSse(`${url}/api/v1/events/signals`, headers),
  'tRPC SSE': (url, headers) => overSse(`${url}/api/v1/trpc/events.signals`, headers),
  async 'tRPC WebSocket'(url, headers) {
    const { send, until } = await connect(`${url}/api/v1/trpc`, headers);
    send({ id: 1, method: 'subscription', params: { path: 'events.signals', input: {} } });
    await until(/started/);
    return until;
  },
  async 'graphql-ws'(url, headers) {
    const { send, until } = await connect(`${url}/api/v1/graphql`, headers, 'graphql-transport-ws');
    send({ type: 'connection_init' });
    await until(/connection_ack/);
    send({ id: 'stream', type: 'subscribe', payload: { query: 'subscription { signals { field value } }' } });
    // The protocol does not acknowledge a subscription, but a query sent after it is answered after it.
    send({ id: 'after', type: 'subscribe', payload: { query: '{ vehicles { id } }' } });
    await until(/"after"/);
    return until;
  },
} satisfies Record<string, (baseUrl: string, headers: Headers) => Promise<Until>>;

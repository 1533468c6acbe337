import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';

type Headers = Record<string, string>;

async function connect(url: string, protocols: string[], headers: Headers) {
  const socket = new WebSocket(url.replace('http', 'ws'), protocols, { headers });
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const closed = once(socket, 'close').then(([code, reason]) => ({ closed: code, reason: String(reason) }));
  /** Sends the messages, and gives the next one to arrive, or how the socket closed. */
  return (...messages: object[]) => {
    const next = once(socket, 'message').then(([data]) => JSON.parse(String(data)));
    for (const message of messages) socket.send(JSON.stringify(message));
    return Promise.race([next, closed]);
  };
}

/** The answer to graphql-ws's `connection_init`. */
export async function initGraphql(baseUrl: string, headers: Headers, payload?: Headers) {
  const ask = await connect(`${baseUrl}/api/v1/graphql`, ['graphql-transport-ws'], headers);
  return ask({ type: 'connection_init', payload });
}

/** The answer to `vehicles.list` on tRPC's WebSocket. */
export async function listOverTrpc(baseUrl: string, headers: Headers, params?: Headers) {
  const ask = await connect(`${baseUrl}/api/v1/trpc${params ? '?connectionParams=1' : ''}`, [], headers);
  const query = { id: 1, method: 'query', params: { path: 'vehicles.list', input: {} } };
  return params ? ask({ method: 'connectionParams', data: params }, query) : ask(query);
}

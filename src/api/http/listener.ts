import { once } from 'node:events';
import type { Server, ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import type { Address } from '../../features/https/index.js';
import type { Config } from '../../platform/config/index.js';

const REQUEST_GRACE_MS = 8000;
const GOODBYE_GRACE_MS = 1000;

interface Listener {
  port: number;
  /** Stops accepting, and waits a while for the requests in flight and for `goodbyes`. Cuts what is left. */
  close(goodbyes?: Promise<unknown>): Promise<void>;
  /** Ends every connection now. */
  cut(): void;
}

/** Listens at `HOST` and `PORT`, or says which of them to change. */
export async function listenAsConfigured(
  server: Server,
  { HOST, PORT }: Config,
): Promise<Listener & { url: string }> {
  const listener = await listen(server, { host: HOST, port: PORT }).catch((error) => {
    throw new OperatorError(explain(error, HOST, PORT));
  });
  return { ...listener, url: `http://${reachableHost(HOST)}:${listener.port}` };
}

/** Rejects with the system's error. */
export async function listen(server: Server, address: Address): Promise<Listener> {
  const sockets = new Set<Socket>();
  const responses = new Set<ServerResponse>();
  server.on('connection', (socket) => holdUntilClosed(sockets, socket));
  server.prependListener('request', (_request, response) => holdUntilClosed(responses, response));
  await once(server.listen(address.port, address.host), 'listening');

  const answered = async (): Promise<void> => {
    // The loop also meets what arrives meanwhile on connections that are kept alive.
    for (const response of responses) await new Promise((resolve) => response.once('close', resolve));
  };
  const cut = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  const { port } = server.address() as AddressInfo;
  return {
    port,
    cut,
    async close(goodbyes = Promise.resolve()) {
      const closed = new Promise((resolve) => server.close(resolve));
      await Promise.all([atMost(REQUEST_GRACE_MS, answered()), atMost(GOODBYE_GRACE_MS, goodbyes)]);
      cut();
      await closed;
    },
  };
}

function holdUntilClosed<Item extends Socket | ServerResponse>(open: Set<Item>, item: Item): void {
  open.add(item);
  item.once('close', () => open.delete(item));
}

// Real time, not the app's clock: sockets know no other, and a stopped clock must not hang a shutdown.
function atMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, delay(ms, undefined, { ref: false })]);
}

function reachableHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return 'localhost';
  return isIPv6(host) ? `[${host}]` : host;
}

function explain(error: unknown, host: string, port: number): string {
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop the program that holds it, or set PORT to another.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Set PORT to 1024 or above.`;
    default:
      return `Cannot listen on ${host} (${codeOf(error) ?? messageOf(error)}). Set HOST to an address of this machine, such as 127.0.0.1 or 0.0.0.0.`;
  }
}

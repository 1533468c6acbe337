import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

/** A TCP proxy that can go silent, as a firewall does that has forgotten its connections. */
export async function startProxy(target: string) {
  const url = new URL(target);
  const [port, host] = [Number(url.port), url.hostname];
  const sockets = new Set<Socket>();
  const forwarding = new Set<Socket>();
  let held: Socket[] | null = null;

  const keep = (socket: Socket) => {
    sockets.add(socket.setNoDelay(true));
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  };
  const pipe = (from: Socket, to: Socket) => {
    forwarding.add(from);
    from.on('close', () => forwarding.delete(from) && to.destroySoon()).pipe(to);
  };
  const forward = (client: Socket) => {
    if (client.destroyed) return;
    const upstream = keep(connect(port, host));
    pipe(client, upstream);
    pipe(upstream, client);
  };
  const server = createServer((client) => (held ? held.push(keep(client)) : forward(keep(client))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = `${(server.address() as AddressInfo).port}`;

  return {
    url: url.href,
    /** Whether the server knows one of this proxy's connections by that client port. */
    connectsFrom: (clientPort: number) => [...sockets].some(({ localPort }) => localPort === clientPort),
    /** Open connections never carry a byte again, nor word of their end. New ones wait for `heal`. */
    stall() {
      held = [];
      for (const socket of forwarding) socket.unpipe().resume();
      forwarding.clear();
    },
    heal() {
      held?.forEach(forward);
      held = null;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

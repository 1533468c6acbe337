import { type ServerOptions, WebSocket, WebSocketServer } from 'ws';
import { bodyTooLarge, DEFAULT_BODY_LIMIT } from './body.js';

const GOING_AWAY = 1001;
const MESSAGE_TOO_BIG = 1009;
const CLOSE_GRACE_MS = 1000;

/** ws closes on an oversized message without naming the limit. */
class LimitedSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    super.close(code, code === MESSAGE_TOO_BIG ? bodyTooLarge(DEFAULT_BODY_LIMIT).message : reason);
  }
}

export function createSocketServer(options: Pick<ServerOptions, 'handleProtocols'> = {}): WebSocketServer {
  return new WebSocketServer({
    ...options,
    noServer: true,
    maxPayload: DEFAULT_BODY_LIMIT,
    WebSocket: LimitedSocket,
  });
}

/** Closes every socket, and so ends every subscription. */
export async function closeSocketServer(server: WebSocketServer): Promise<void> {
  for (const socket of server.clients) socket.close(GOING_AWAY, 'The server is stopping.');
  const deadline = setTimeout(() => {
    for (const socket of server.clients) socket.terminate();
  }, CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(deadline);
}

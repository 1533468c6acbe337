import type { IncomingMessage } from 'node:http';
import type { Context, RequestInfo } from '../platform/procedure/index.js';
import type { Guards } from './needs.js';

/** The context of one HTTP request, or of a WebSocket, whose request is its upgrade. */
export function createContext(
  guards: Guards,
  request: IncomingMessage,
  transport: RequestInfo['transport'],
): Context {
  const { headers, rawHeaders, socket } = request;
  const { gate, config, log } = guards;
  return {
    gate,
    config,
    log,
    request: { transport, remoteAddress: socket.remoteAddress ?? '', headers, rawHeaders },
  };
}

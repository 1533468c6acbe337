import { constants } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { createSecureContext, type SecureContextOptions, type TLSSocket } from 'node:tls';
import { type WebSocket, WebSocketServer } from 'ws';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import type { Certificate } from '../../platform/certificates.js';
import type { Platform } from '../../platform/platform.js';
import { MAX_FRAME_BYTES } from '../../tesla/stream/index.js';
import type { Refusals } from './refusals.js';
import { type Caller, handshakeRefusal, Trust } from './trust.js';

const HANDSHAKE_TIMEOUT_MS = 20_000;
/** A parked car may say nothing for hours, so only TCP can tell that it has gone. */
const KEEP_ALIVE_MS = 60_000;

export interface Admission {
  refusals: Refusals;
  knows(vin: string): Promise<boolean>;
  admit(vin: string, webSocket: WebSocket, socket: Duplex): void;
}

function turnAway(socket: Duplex, status: string): void {
  socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`, () => socket.destroy());
}

/** The port itself: mutual TLS, and a WebSocket for each car that this install knows. */
export class Gate {
  private readonly trust: Trust;
  private readonly server: Server;
  private readonly upgrades = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_FRAME_BYTES,
  });
  private readonly callers = new WeakMap<Duplex, Caller>();
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly platform: Pick<Platform, 'config' | 'log'>,
    private readonly admission: Admission,
  ) {
    this.trust = new Trust(platform.config.FLEET_TELEMETRY_CLIENT_CA_FILE);
    this.server = createServer({
      requestCert: true,
      // Node would hang up without telling why. `screen` does it instead.
      rejectUnauthorized: false,
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelay: KEEP_ALIVE_MS,
    })
      .on('connection', (socket: Socket) => {
        this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
      })
      .prependListener('tlsClientError', (error, socket) => {
        const refused = handshakeRefusal(error);
        if (refused) admission.refusals.note(refused, socket.remoteAddress);
      })
      .prependListener('secureConnection', (socket) => this.screen(socket))
      .on('upgrade', (request, socket, head) => void this.upgrade(request, socket, head))
      .on('request', ({ url }, response) => {
        // Tesla's server answers so, and its guides test with it.
        if (url === '/status') response.end('mtls ok');
        else response.writeHead(426, { connection: 'close' }).end();
      });
  }

  get port(): number | null {
    return (this.server.address() as AddressInfo | null)?.port ?? null;
  }

  /** Callers from now on see this certificate. If it is unusable, the one before stays. */
  present({ key, cert }: Certificate): void {
    // Without tickets no session is resumed, so every caller's certificate is checked anew.
    const secureOptions = constants.SSL_OP_NO_TICKET;
    const options: SecureContextOptions = { key, cert, ca: this.trust.ca, secureOptions };
    try {
      createSecureContext(options);
    } catch (error) {
      throw new OperatorError(`The stream's certificate and key cannot be used: ${messageOf(error)}.`);
    }
    this.server.setSecureContext(options);
  }

  async open(): Promise<void> {
    const { config, log } = this.platform;
    const address = config.FLEET_TELEMETRY_LISTEN;
    if (!address) throw new OperatorError('Set FLEET_TELEMETRY_LISTEN to take the stream from the cars.');
    try {
      await once(this.server.listen(address), 'listening');
    } catch (error) {
      const cause = codeOf(error) === 'EADDRINUSE' ? `port ${address.port} is taken` : messageOf(error);
      throw new OperatorError(`Cannot listen for the cars: ${cause}. Check FLEET_TELEMETRY_LISTEN.`, {
        cause: error,
      });
    }
    this.server.on('error', (error) => log.error({ err: error }, "The cars' port cannot take a connection"));
    log.info({ host: address.host, port: this.port }, 'Listening for the cars');
  }

  /** Admits nobody more, and cuts whoever is still connected after `farewell`. */
  async close(farewell: () => Promise<void>): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.upgrades.close();
    await farewell();
    for (const socket of this.sockets) socket.destroy();
    await closed;
  }

  private screen(socket: TLSSocket): void {
    const caller = this.trust.identify(socket);
    if ('vin' in caller) this.callers.set(socket, caller);
    else {
      this.admission.refusals.note(caller, socket.remoteAddress);
      socket.destroy();
    }
  }

  private async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    const caller = this.callers.get(socket);
    if (!caller) return void socket.destroy();
    const { vin, issuer } = caller;
    const { knows, admit, refusals } = this.admission;
    // With the database away, the car keeps its frames and dials again.
    const known = await knows(vin).catch(() => null);
    if (known === null) return turnAway(socket, '503 Service Unavailable');
    if (known)
      return this.upgrades.handleUpgrade(request, socket, head, (opened) => admit(vin, opened, socket));
    refusals.note({ reason: 'unknown_vehicle', subject: vin, issuer }, request.socket.remoteAddress);
    turnAway(socket, '403 Forbidden');
  }
}

import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { WebSocket, WebSocketServer } from 'ws';
import type { Certificate } from '../../../src/platform/certificates.js';
import { acknowledgedBy } from '../../../src/simulator/tesla/frames.js';
import { acknowledgement, readEnvelope } from '../../../src/tesla/stream/envelope.js';
import { CARS } from '../ingest/fleet.js';
import { playRole } from '../roles.js';
import { filesIn, HOST, readText } from './certificates.js';
import { frames } from './frames.js';

const DIALLING_AT_ONCE = 20;

/** The sender, the same for every server: a socket for each car, and one write for each frame. */
async function cars(folder: string, port: string) {
  const files = filesIn(folder);
  const identities: Certificate[] = JSON.parse(readText(files.cars));
  const sockets: WebSocket[] = [];
  let prepared: Uint8Array[] = [];
  let onReply = (_car: number): void => {};

  async function dial(car: number) {
    const options = { ...identities[car], ca: readText(files.serverCa), servername: HOST };
    const socket = new WebSocket(`wss://127.0.0.1:${port}/`, options);
    sockets[car] = socket;
    socket.on('message', (reply: Buffer) => {
      if (acknowledgedBy(reply) === null) throw new Error('A reply is no acknowledgement.');
      onReply(car);
    });
    await once(socket, 'open');
    socket.on('close', (code) => {
      throw new Error(`The server closed a car's socket with code ${code}.`);
    });
  }

  return {
    async connect() {
      const queue = identities.keys();
      const dialInTurn = async () => {
        for (const car of queue) await dial(car);
      };
      await Promise.all(Array.from({ length: DIALLING_AT_ONCE }, dialInTurn));
    },
    prepare(load: Parameters<typeof frames>) {
      prepared = [...frames(...load)];
    },
    /** At so many frames a second, or as fast as it can. Resolves at the last acknowledgement. */
    async send(rate: number | null) {
      const began = performance.now();
      const dueAt = (index: number) => began + (rate ? (index * 1000) / rate : 0);
      const answered = sockets.map(() => 0);
      const delays: number[] = [];
      const done = new Promise<void>((resolve) => {
        onReply = (car) => {
          const turn = answered[car] ?? 0;
          answered[car] = turn + 1;
          if (delays.push(performance.now() - dueAt(turn * CARS + car)) === prepared.length) resolve();
        };
      });
      for (const [index, frame] of prepared.entries()) {
        while (performance.now() < dueAt(index)) await sleep(1);
        sockets[index % CARS]?.send(frame);
        if (index % CARS === CARS - 1) await nextTurn();
      }
      await done;
      const ms = performance.now() - began;
      return { ms, p99: delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.99)] };
    },
  };
}

/** The reference: mutual TLS, and Tesla's acknowledgement for each envelope. It opens no payload. */
async function acknowledger(folder: string) {
  const files = filesIn(folder);
  const [key, cert, ca] = [files.key, files.cert, files.carCa].map(readText);
  const server = createServer({ key, cert, ca, requestCert: true });
  new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (frame: Buffer) => {
      const envelope = readEnvelope(frame);
      if ('topic' in envelope) socket.send(acknowledgement(envelope));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: () => (server.address() as AddressInfo).port };
}

const ROLES = { cars, acknowledger };
export type Roles = typeof ROLES;

await playRole(ROLES);

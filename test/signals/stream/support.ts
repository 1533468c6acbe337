import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { DAY, SECOND, toMicros } from '../../../src/domain/time.js';
import {
  type Certificate,
  type CertificateRequest,
  CLIENT_AUTH,
  issueCertificate,
  SERVER_AUTH,
} from '../../../src/platform/certificates.js';
import { systemClock } from '../../../src/platform/clock.js';
import type { Platform } from '../../../src/platform/platform.js';
import { carAuthority } from '../../../src/simulator/tesla/dial-in.js';
import { acknowledgedBy, encodeFrame } from '../../../src/simulator/tesla/frames.js';
import { dataFolder } from '../../support/servers.js';

export const CAR = '1.3.6.1.4.1.49279.2.5.1';
export const START = toMicros('2025-01-01T00:00:00Z');
export const vectors = JSON.parse(readFileSync('test/fixtures/tesla/stream.json', 'utf8'));

export const issue = (request: Partial<CertificateRequest> & { name: string }) =>
  issueCertificate({ now: systemClock.now(), lifetime: DAY, ...request });

export const carsAuthority = await carAuthority();
export const ourAuthority = await issue({ name: 'Ours', authority: true });
export const serverCertificate = (issuer = ourAuthority) =>
  issue({ name: 'stream', issuer, hosts: ['127.0.0.1'], usages: [SERVER_AUTH] });
export const carCertificate = (vin: string, changes: Partial<CertificateRequest> = {}) =>
  issue({ name: vin, issuer: carsAuthority, usages: [CLIENT_AUTH, CAR], ...changes });

const folder = dataFolder('stream');

export function fileWith(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export const streamEnv = {
  FLEET_TELEMETRY_LISTEN: '127.0.0.1:0',
  FLEET_TELEMETRY_HOST: '127.0.0.1',
  FLEET_TELEMETRY_CLIENT_CA_FILE: fileWith('cars.pem', carsAuthority.cert),
};

/** The nth frame of a car: two signals, with n as its txid. */
export const frame = (vin: string, n: number) =>
  encodeFrame(vin, String(n), START + n * SECOND, [
    { field: 'Soc', value: n % 100 },
    { field: 'PackVoltage', value: 400 },
  ]);

/** Rejects when the server turns the caller away. */
export async function dial(port: number | null, identity: Partial<Certificate>, options: ClientOptions = {}) {
  const socket = new WebSocket(`wss://127.0.0.1:${port}/`, {
    ca: ourAuthority.cert,
    ...identity,
    ...options,
  });
  onTestFinished(() => socket.terminate());
  const replies: Buffer[] = [];
  socket.on('message', (reply: Buffer) => replies.push(reply)).on('error', () => {});
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  await once(socket, 'open');
  return {
    socket,
    replies,
    closed,
    acknowledged: () => replies.map((reply) => Number(acknowledgedBy(reply))),
    async exchange(bytes: Uint8Array): Promise<Buffer> {
      socket.send(bytes);
      return (await once(socket, 'message'))[0];
    },
  };
}

export async function metric({ metrics }: Pick<Platform, 'metrics'>, name: string) {
  const values = (await metrics.getSingleMetric(`voltrail_stream_${name}`)?.get())?.values ?? [];
  return values.reduce((sum, { value }) => sum + value, 0);
}

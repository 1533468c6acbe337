import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../../src/domain/time.js';
import { type Certificate, issueCertificate, SERVER_AUTH } from '../../../src/platform/certificates.js';
import { systemClock } from '../../../src/platform/clock.js';
import { carAuthority, carCertificate } from '../../../src/simulator/tesla/dial-in.js';
import { dataFolder } from '../../support/servers.js';
import { CARS, vinOf } from '../ingest/fleet.js';

export const HOST = 'stream.example.com';

export const filesIn = (folder: string) => ({
  key: join(folder, 'key.pem'),
  cert: join(folder, 'cert.pem'),
  serverCa: join(folder, 'server-ca.pem'),
  carCa: join(folder, 'car-ca.pem'),
  cars: join(folder, 'cars.json'),
});

export const readText = (file: string): string => readFileSync(file, 'utf8');

/** Writes the certificates of the servers and of each car, and gives their folder. */
export async function writeCertificates(): Promise<string> {
  const folder = dataFolder('certificates');
  const files = filesIn(folder);
  const validity = { now: systemClock.now(), lifetime: 90 * DAY };
  const serverCa = await issueCertificate({ ...validity, name: 'Bench', authority: true });
  const server = await issueCertificate({
    ...validity,
    name: HOST,
    issuer: serverCa,
    hosts: [HOST],
    usages: [SERVER_AUTH],
  });
  const issuer = await carAuthority();
  const cars: Certificate[] = [];
  for (let car = 0; car < CARS; car++) cars.push(await carCertificate(vinOf(car), issuer));
  writeFileSync(files.key, server.key);
  writeFileSync(files.cert, server.cert);
  writeFileSync(files.serverCa, serverCa.cert);
  writeFileSync(files.carCa, issuer.cert);
  writeFileSync(files.cars, JSON.stringify(cars));
  return folder;
}

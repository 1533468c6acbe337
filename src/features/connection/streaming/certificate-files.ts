import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { rootCertificates } from 'node:tls';
import { codeOf, defineError } from '../../../domain/errors.js';
import type { Certificate } from '../../../platform/certificates.js';
import type { Config } from '../../../platform/config/index.js';

// The operator's own certificates. They are read at each use, so that a renewal needs no restart.

export const noServer = defineError(
  'STREAM_SERVER_NOT_CONFIGURED',
  409,
  "Turn streaming on, on the Set-up page. Or set FLEET_TELEMETRY_HOST to the name that the cars dial, and FLEET_TELEMETRY_LISTEN to an address such as 0.0.0.0:4443. With Tesla's own telemetry server, set FLEET_TELEMETRY_CA_FILE to its certificate chain in place of the latter.",
);

type FileSetting = `FLEET_TELEMETRY_${'CA' | 'CERT' | 'KEY'}_FILE`;

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

const isIssuer = (issuer: X509Certificate, of: X509Certificate): boolean =>
  issuer.subject === of.issuer && of.verify(issuer.publicKey);

function read(config: Config, setting: FileSetting): Promise<string> {
  const file = config[setting];
  if (!file)
    throw noServer(`Set ${setting} too: a certificate of your own needs both its file and its key's.`);
  return readFile(file, 'utf8').catch((error) => {
    throw noServer(`${setting} cannot be read (${codeOf(error)}).`);
  });
}

/** Only the certificates, in PEM: the file may also hold a key. */
export async function readChain(config: Config, setting: FileSetting): Promise<string[]> {
  const chain = (await read(config, setting)).match(CERTIFICATE);
  if (!chain) throw noServer(`${setting} holds no PEM certificate.`);
  return chain;
}

export async function parseChain(config: Config, setting: FileSetting): Promise<X509Certificate[]> {
  return (await readChain(config, setting)).map((pem) => {
    try {
      return new X509Certificate(pem);
    } catch {
      throw noServer(`${setting} holds a damaged certificate.`);
    }
  });
}

export function hasOwnCertificate(config: Config): boolean {
  return Boolean(config.FLEET_TELEMETRY_CERT_FILE || config.FLEET_TELEMETRY_KEY_FILE);
}

function fitsKey(leaf: X509Certificate, key: string): boolean {
  try {
    return leaf.checkPrivateKey(createPrivateKey(key));
  } catch {
    throw noServer('FLEET_TELEMETRY_KEY_FILE holds no PEM private key, or one with a passphrase.');
  }
}

/** From the leaf's issuer up to the root. A public root that no file holds comes from Node's own list. */
function issuersOf(leaf: X509Certificate, known: X509Certificate[]): X509Certificate[] {
  const chain: X509Certificate[] = [];
  for (let last = leaf; !isIssuer(last, last); ) {
    const issued = (candidate: X509Certificate): boolean =>
      !chain.includes(candidate) && isIssuer(candidate, last);
    const next = known.find(issued) ?? rootCertificates.map((pem) => new X509Certificate(pem)).find(issued);
    if (!next) return chain;
    chain.push(next);
    last = next;
  }
  return chain.length > 0 ? chain : [leaf];
}

/** What the listener shows, and the `ca` by which a car can check it. */
export async function readOwnCertificate(
  config: Config,
  host: string,
): Promise<Certificate & { ca: string }> {
  const served = await parseChain(config, 'FLEET_TELEMETRY_CERT_FILE');
  const key = await read(config, 'FLEET_TELEMETRY_KEY_FILE');
  const [leaf] = served;
  if (!leaf || !fitsKey(leaf, key))
    throw noServer(
      'FLEET_TELEMETRY_KEY_FILE is not the key of the first certificate in FLEET_TELEMETRY_CERT_FILE.',
    );
  if (!(isIP(host) ? leaf.checkIP(host) : leaf.checkHost(host)))
    throw noServer(`The certificate in FLEET_TELEMETRY_CERT_FILE is not for ${host}, which the cars dial.`);
  const given = config.FLEET_TELEMETRY_CA_FILE ? await parseChain(config, 'FLEET_TELEMETRY_CA_FILE') : [];
  const issuers = issuersOf(leaf, [...served, ...given]);
  if (issuers.length === 0)
    throw noServer('Set FLEET_TELEMETRY_CA_FILE to the chain that issued FLEET_TELEMETRY_CERT_FILE.');
  // All of the CA file goes along, so that cars can be given the next chain before it is used.
  const ca = [...new Set([...issuers, ...given].map(String))].join('');
  return { key, cert: served.join(''), ca };
}

import {
  createPrivateKey,
  generateKeyPairSync,
  KeyObject,
  type webcrypto,
  type X509Certificate,
} from 'node:crypto';
import { isIP } from 'node:net';
import type { Extension } from '@peculiar/x509';
import { HOUR, MILLISECOND, type Micros } from '../domain/time.js';

/** A private key and its certificate, both in PEM, as Node's TLS options name them. */
export interface Certificate {
  key: string;
  cert: string;
}

export interface CertificateRequest {
  /** The subject's common name. */
  name: string;
  now: Micros;
  lifetime: Micros;
  /** Without one, the certificate signs itself. */
  issuer?: Certificate;
  /** Whether it may issue others. */
  authority?: boolean;
  /** The names and addresses that a server answers to. */
  hosts?: string[];
  /** The OIDs of its extended key usages. */
  usages?: string[];
}

export const SERVER_AUTH = '1.3.6.1.5.5.7.3.1';
export const CLIENT_AUTH = '1.3.6.1.5.5.7.3.2';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
/** For a peer whose clock is behind. */
const BACKDATING: Micros = HOUR;

export const expiryOf = (certificate: X509Certificate): Micros =>
  Date.parse(certificate.validTo) * MILLISECOND;

function forSigning(key: KeyObject): Promise<webcrypto.CryptoKey> {
  return crypto.subtle.importKey('jwk', key.export({ format: 'jwk' }), ALGORITHM, false, ['sign']);
}

/** Loaded at first use, which most starts never reach. */
const loadX509 = (): Promise<typeof import('@peculiar/x509')> => import('@peculiar/x509');

/** Makes a P-256 key, and the request with which to ask an authority to certify it for the host. Both in PEM. */
export async function createSigningRequest(host: string): Promise<{ key: string; csr: string }> {
  const x509 = await loadX509();
  const keys = await crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const request = await x509.Pkcs10CertificateRequestGenerator.create({
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [new x509.SubjectAlternativeNameExtension([{ type: 'dns', value: host }])],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { key, csr: request.toString('pem') };
}

/** Makes a P-256 key and a certificate for it. */
export async function issueCertificate(request: CertificateRequest): Promise<Certificate> {
  const { name, now, lifetime, issuer, authority = false, hosts = [], usages = [] } = request;
  const x509 = await loadX509();
  const pair = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  const publicKey = new x509.PublicKey(pair.publicKey.export({ type: 'spki', format: 'der' }));
  const parent = issuer && new x509.X509Certificate(issuer.cert);
  const subject = new x509.Name([{ CN: [name] }]);
  const { keyCertSign, cRLSign, digitalSignature } = x509.KeyUsageFlags;
  const names = hosts.map((value) => ({ type: isIP(value) ? ('ip' as const) : ('dns' as const), value }));
  const extensions: Extension[] = [
    new x509.BasicConstraintsExtension(authority, undefined, true),
    new x509.KeyUsagesExtension(digitalSignature | (authority ? keyCertSign | cRLSign : 0), true),
    await x509.SubjectKeyIdentifierExtension.create(publicKey),
    await x509.AuthorityKeyIdentifierExtension.create(parent?.publicKey ?? publicKey),
    ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ...(usages.length > 0 ? [new x509.ExtendedKeyUsageExtension(usages)] : []),
  ];
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: parent?.subjectName ?? subject,
    notBefore: new Date((now - BACKDATING) / MILLISECOND),
    notAfter: new Date((now + lifetime) / MILLISECOND),
    publicKey,
    signingKey: await forSigning(issuer ? createPrivateKey(issuer.key) : pair.privateKey),
    signingAlgorithm: ALGORITHM,
    extensions,
  });
  return {
    key: pair.privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: `${certificate.toString('pem').trim()}\n`,
  };
}

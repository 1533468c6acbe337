import { createPrivateKey, X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { DAY, toMicros } from '../../src/domain/time.js';
import { issueCertificate, SERVER_AUTH } from '../../src/platform/certificates.js';

test('an authority issues a leaf for its names, usages and lifetime', async () => {
  const validity = { now: toMicros('2026-03-02T12:00:00Z'), lifetime: 30 * DAY };
  const issuer = await issueCertificate({ ...validity, name: 'Root, "one"', authority: true });
  const hosts = ['cars.example.com', '127.0.0.1'];
  const issued = await issueCertificate({ ...validity, name: 'cars', issuer, hosts, usages: [SERVER_AUTH] });
  const [root, leaf] = [issuer, issued].map(({ cert }) => new X509Certificate(cert));
  expect([root.ca, leaf.ca, leaf.checkIssued(root), leaf.verify(root.publicKey)]).toEqual([
    true,
    false,
    true,
    true,
  ]);
  expect(leaf.checkPrivateKey(createPrivateKey(issued.key))).toBe(true);
  expect(leaf.subjectAltName).toBe('DNS:cars.example.com, IP Address:127.0.0.1');
  expect(leaf.keyUsage).toEqual([SERVER_AUTH]);
  expect(new Date(leaf.validTo).toISOString()).toBe('2026-04-01T12:00:00.000Z');
});

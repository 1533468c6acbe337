import { writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { vi } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { issueCertificate, SERVER_AUTH } from '../../src/platform/certificates.js';
import { systemClock } from '../../src/platform/clock.js';
import { launch } from './process.js';
import { dataFolder, findProgram, freePort } from './servers.js';

const local = (port: number) => `127.0.0.1:${port}`;

function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}

/**
 * Debian's ACME test server, with a DNS of its own in which every name is 127.0.0.1. It validates at
 * `httpPort`, where `env` has the app listen. It looks at no other port and no other host.
 */
export async function startPebble({ lifetimeS = 90 * 86_400 } = {}) {
  const ports = new Set<number>();
  while (ports.size < 6) ports.add(await freePort());
  const [acme, management, dns, dnsManagement, httpPort, httpsPort] = [...ports];
  const folder = dataFolder('pebble');
  const file = (name: string, content: string) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const valid = { now: systemClock.now(), lifetime: DAY };
  const issuer = await issueCertificate({ ...valid, name: 'Pebble API', authority: true });
  const hosts = ['127.0.0.1'];
  const own = await issueCertificate({ ...valid, name: 'pebble', issuer, hosts, usages: [SERVER_AUTH] });
  const settings = {
    listenAddress: local(acme),
    managementListenAddress: local(management),
    certificate: file('cert.pem', own.cert),
    privateKey: file('key.pem', own.key),
    httpPort,
    tlsPort: httpsPort,
    certificateValidityPeriod: lifetimeS,
  };

  const names = launch(findProgram('pebble-challtestsrv', 'pebble'), [
    ...['-dns01', local(dns), '-management', local(dnsManagement)],
    ...['-http01', '-https01', '-tlsalpn01', '-defaultIPv6'].flatMap((flag) => [flag, '']),
  ]);
  const pebble = launch(
    findProgram('pebble', 'pebble'),
    ['-config', file('pebble.json', JSON.stringify({ pebble: settings })), '-dnsserver', local(dns)],
    { env: { PEBBLE_VA_NOSLEEP: '1', PEBBLE_WFE_NONCEREJECT: '0', PEBBLE_AUTHZREUSE: '0' } },
  );
  await Promise.all([pebble.line(/ACME directory available/), names.line(/Starting management server/)]);
  // Both print their line just before they listen.
  for (const port of [acme, management, dns, dnsManagement])
    await vi.waitUntil(() => accepts(port), { timeout: 60_000 });
  const root = await text(
    await new Promise<IncomingMessage>((resolve, reject) =>
      get(`https://${local(management)}/roots/0`, { ca: issuer.cert }, resolve).on('error', reject),
    ),
  );

  return {
    /** For the app. It leaves the domain, and turning HTTPS on, to the test. */
    env: {
      ACME_DIRECTORY_URL: `https://${local(acme)}/dir`,
      ACME_CA_FILE: file('api-ca.pem', issuer.cert),
      HTTP_LISTEN: local(httpPort),
      HTTPS_LISTEN: local(httpsPort),
    },
    httpPort,
    httpsPort,
    /** What its certificates chain to, in PEM, and the same as a file. */
    root,
    rootFile: file('root.pem', root),
    /** The address of every name. With '', none resolves. */
    async resolveTo(ip: string) {
      const body = JSON.stringify({ ip });
      await fetch(`http://${local(dnsManagement)}/set-default-ipv4`, { method: 'POST', body });
    },
    output: pebble.output,
    stop: async () => void (await Promise.all([pebble.stop(), names.stop()])),
  };
}

export type Pebble = Awaited<ReturnType<typeof startPebble>>;

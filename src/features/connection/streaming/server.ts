import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import { expiryOf } from '../../../platform/certificates.js';
import type { KeyNeeds } from '../partner/keys.js';
import { readAuthority } from './authority.js';
import {
  hasOwnCertificate,
  noServer,
  parseChain,
  readChain,
  readOwnCertificate,
} from './certificate-files.js';
import type { TelemetryServer } from './schema.js';

/** Let's Encrypt renews with more than this left, so a renewal that works raises no warning. */
const WARNING_TIME: Micros = 14 * DAY;

async function chainFor(needs: KeyNeeds, host: string): Promise<string> {
  const { config } = needs;
  if (!config.FLEET_TELEMETRY_LISTEN) {
    if (!config.FLEET_TELEMETRY_CA_FILE) throw noServer();
    return `${(await readChain(config, 'FLEET_TELEMETRY_CA_FILE')).join('\n')}\n`;
  }
  if (hasOwnCertificate(config)) return (await readOwnCertificate(config, host)).ca;
  const authority = await readAuthority(needs);
  if (!authority) throw noServer("The stream has no certificate yet. The server's log says why.");
  return authority.cert;
}

/** This process with FLEET_TELEMETRY_LISTEN, and else Tesla's telemetry server. */
export async function telemetryServer(needs: KeyNeeds): Promise<TelemetryServer> {
  const { FLEET_TELEMETRY_HOST: hostname, FLEET_TELEMETRY_PORT: port } = needs.config;
  if (!hostname) throw noServer();
  return { hostname, port, ca: await chainFor(needs, hostname) };
}

/** About the operator's certificates that have expired or soon will. The install's own renew themselves. */
export async function expiryWarnings({ config }: KeyNeeds, now: Micros): Promise<string[]> {
  if (config.FLEET_TELEMETRY_LISTEN && !hasOwnCertificate(config)) return [];
  const warnings: string[] = [];
  const settings = ['FLEET_TELEMETRY_CERT_FILE', 'FLEET_TELEMETRY_CA_FILE'] as const;
  for (const setting of settings.filter((name) => config[name])) {
    for (const certificate of await parseChain(config, setting)) {
      const end = expiryOf(certificate);
      if (end - now > WARNING_TIME) continue;
      const [name, day] = [certificate.subject.replaceAll('\n', ', '), formatTimestamp(end).slice(0, 10)];
      warnings.push(
        `The certificate "${name}" in ${setting} ${end > now ? 'expires' : 'expired'} on ${day}. No car streams to an expired one: renew it, or remove it if it is not in use.`,
      );
    }
  }
  return warnings;
}

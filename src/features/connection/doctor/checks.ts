import { readFile } from 'node:fs/promises';
import { codeOf } from '../../../domain/errors.js';
import { formatTimestamp, HOUR } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import {
  endpoints,
  exchange,
  teslaNotConfigured,
  teslaNotLinked,
  teslaSuspended,
} from '../../../tesla/index.js';
import {
  compareKeys,
  knownDomain,
  pairingUrl,
  publicKeyUrl,
  requireDomain,
  testConnectivity,
} from '../partner/account.js';
import { localKey, noPublicKey } from '../partner/keys.js';
import { telemetryServer } from '../streaming/upstream.js';

export interface Check {
  name: string;
  /** The checks that must pass before this one means anything. */
  needs: string[];
  passed: string;
  /** What to fix. Nothing when all is well. */
  faults(services: Services): Promise<string[]>;
}

async function settingsFaults({ config, settings }: Services): Promise<string[]> {
  if (!config.VENDOR_CLIENT_ID || !config.VENDOR_CLIENT_SECRET) return [teslaNotConfigured().message];
  if (!config.VENDOR_REDIRECT_URI)
    return ['Set VENDOR_REDIRECT_URI to the redirect URI of your Tesla application.'];
  return (await settings.install()).suspended ? [teslaSuspended().message] : [];
}

/** Registration counts per region, so each linked account's region is asked. */
async function registrationFaults(services: Services): Promise<string[]> {
  const domain = await knownDomain(services);
  const register = `Serve ${publicKeyUrl(domain)}, then POST /devtools/register-partner.`;
  if (!domain) return [`No domain is registered. ${register}`];
  const links = await services.db.query<{ base_url: string | null }>(
    'select distinct base_url from vendor_links',
  );
  const { apiBase } = endpoints(services.config);
  const faults: string[] = [];
  for (const base of new Set(links.length > 0 ? links.map((link) => link.base_url ?? apiBase) : [apiBase])) {
    const { verification } = await compareKeys(services, domain, base);
    if (!verification.matches_local)
      faults.push(
        `${base} holds ${verification.remote_key_found ? 'another' : 'no'} key for ${domain}. ${register}`,
      );
  }
  return faults;
}

async function linkFaults({ db, tesla }: Services): Promise<string[]> {
  const owners = await db.query<{ id: number; subject: string | null }>(
    'select users.id, subject from vendor_links join users on users.id = owner_id order by 1',
  );
  const faults = owners.length === 0 ? [teslaNotLinked().message] : [];
  for (const { id, subject } of owners) {
    const { authenticated, missing_scopes, message } = await tesla.status(id);
    if (!authenticated || missing_scopes.length > 0)
      faults.push(subject ? `${subject}: ${message}` : message);
  }
  return faults;
}

async function proxyFaults({ config }: Services): Promise<string[]> {
  const { VEHICLE_COMMAND_PROXY_URL: proxy, VEHICLE_COMMAND_PROXY_CA_FILE: file } = config;
  if (!proxy) return ["Run Tesla's command proxy with the private key, and set VEHICLE_COMMAND_PROXY_URL."];
  let ca: Buffer | undefined;
  try {
    ca = file ? await readFile(file) : undefined;
  } catch (error) {
    return [`VEHICLE_COMMAND_PROXY_CA_FILE cannot be read (${codeOf(error)}).`];
  }
  const url = new URL('/health', proxy);
  const { status } = await exchange({
    method: 'GET',
    url,
    headers: {},
    ca,
    timeoutSeconds: config.VENDOR_TIMEOUT_S,
  });
  return status === 200 ? [] : [`${url} answered ${status}. Check VEHICLE_COMMAND_PROXY_URL.`];
}

async function pairingFaults(services: Services): Promise<string[]> {
  const domain = await requireDomain(services, undefined);
  const faults: string[] = [];
  for (const { vehicleId, vin } of await services.tesla.linkedVehicles()) {
    const { keyPaired, signingRequired } = await services.tesla.fleetStatus(vehicleId, { fresh: true });
    if (keyPaired === null) faults.push(`${vin}: Tesla did not say whether the key is paired. Try again.`);
    // Cars that take unsigned commands cannot hold a key.
    else if (!keyPaired && signingRequired !== false)
      faults.push(`${vin}: open ${pairingUrl(domain, vin)} on a phone with the owner's Tesla app.`);
  }
  return faults;
}

async function streamFaults({ tesla, streaming }: Services): Promise<string[]> {
  const ids = (await tesla.linkedVehicles()).map(({ vehicleId }) => vehicleId);
  await streaming.check(ids);
  // A car that was switched off on purpose has been checked.
  return (await streaming.statuses(ids)).flatMap(({ vin, vehicle_id, checked_at, message }) => {
    if (!checked_at)
      return [`${vin}: POST /devtools/fleet-telemetry-subscribe with {"vehicle_id": ${vehicle_id}}.`];
    return message ? [`${vin}: ${message}`] : [];
  });
}

async function signalFaults({ streaming, usage, db, clock }: Services): Promise<string[]> {
  // The meter counts only what was streamed, where the log also holds polls and imports.
  await usage.flush();
  const heard = await db.query<{ vehicle_id: number }>(
    "select distinct vehicle_id from api_usage where kind = 'signals' and period_start >= $1",
    [formatTimestamp(clock.now() - 7 * 24 * HOUR)],
  );
  const faults: string[] = [];
  for (const { vin, vehicle_id, state } of await streaming.statuses(null)) {
    if (state !== 'active' && state !== 'pending') continue;
    if (!heard.some((one) => one.vehicle_id === vehicle_id))
      faults.push(
        `${vin} has streamed nothing in the last week. Wake it, then check the telemetry server, "voltrail bridge" and GET /vendor/fleet-telemetry/errors.`,
      );
  }
  return faults;
}

/** In the order of the set-up. */
export const CHECKS: Check[] = [
  { name: 'settings', needs: [], passed: 'The application is configured.', faults: settingsFaults },
  {
    name: 'fleet-api',
    needs: ['settings'],
    passed: 'The Fleet API answers.',
    faults: async (services) => {
      const { error } = await testConnectivity(services);
      return error ? [`${error} Check the network and VENDOR_API_BASE_URL.`] : [];
    },
  },
  {
    name: 'key',
    needs: [],
    passed: 'There is a key.',
    faults: async (services) => ((await localKey(services)) ? [] : [noPublicKey().message]),
  },
  {
    name: 'registration',
    needs: ['fleet-api', 'key'],
    passed: 'Tesla holds this key.',
    faults: registrationFaults,
  },
  { name: 'link', needs: ['settings'], passed: 'Linked, with every scope.', faults: linkFaults },
  {
    name: 'vehicles',
    needs: ['link'],
    passed: 'Vehicles are synced.',
    faults: async ({ tesla }) =>
      (await tesla.linkedVehicles()).length > 0 ? [] : ['No vehicle is synced. POST /vehicles/sync.'],
  },
  { name: 'proxy', needs: ['settings'], passed: 'The command proxy answers.', faults: proxyFaults },
  {
    name: 'pairing',
    needs: ['registration', 'vehicles'],
    passed: 'Every car that needs the key has it.',
    faults: pairingFaults,
  },
  {
    name: 'telemetry-server',
    needs: [],
    passed: 'Its name and certificate chain are set.',
    faults: ({ config }) => telemetryServer(config).then(() => []),
  },
  {
    name: 'streaming',
    needs: ['proxy', 'pairing', 'telemetry-server'],
    passed: 'Tesla holds the configurations.',
    faults: streamFaults,
  },
  {
    name: 'signals',
    needs: ['streaming'],
    passed: 'Every configured car has streamed in the last week.',
    faults: signalFaults,
  },
];

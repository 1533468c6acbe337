import { DAY } from '../../../domain/time.js';
import { Keyring } from '../../../platform/secrets/index.js';
import {
  endpoints,
  exchange,
  teslaNotConfigured,
  teslaNotLinked,
  teslaSuspended,
} from '../../../tesla/index.js';
import { UserEntity } from '../../accounts/index.js';
import { LinkEntity } from '../entities.js';
import type { LinkedVehicle } from '../fleet.sql.js';
import { commandProxy } from '../link/transport.js';
import type { Needs } from '../needs.js';
import {
  compareKeys,
  knownDomain,
  type PartnerNeeds,
  pairingUrl,
  publicKeyUrl,
  requireDomain,
  testConnectivity,
} from '../partner/account.js';
import { localKey, noPublicKey, signingKey, whyNoSigningKey } from '../partner/keys.js';
import { expiryWarnings, telemetryServer } from '../streaming/server.js';
import type { Streaming } from '../streaming/streaming.js';
import type { Usage } from '../usage/usage.js';

export type DoctorNeeds = PartnerNeeds & Needs<'clock'> & { streaming: Streaming; usage: Usage };

export interface Check {
  name: string;
  /** The checks that must pass before this one means anything. */
  after: string[];
  passed: string | ((needs: DoctorNeeds) => Promise<string>);
  /** What to fix. Nothing when all is well. */
  faults(needs: DoctorNeeds): Promise<string[]>;
}

async function settingsFaults({ config, settings }: DoctorNeeds): Promise<string[]> {
  if (!config.VENDOR_CLIENT_ID || !config.VENDOR_CLIENT_SECRET) return [teslaNotConfigured().message];
  if (!config.VENDOR_REDIRECT_URI && !config.PUBLIC_DOMAIN)
    return [
      'Enter your domain on the Set-up page, or set VENDOR_REDIRECT_URI to the redirect URI of your Tesla application.',
    ];
  return (await settings.install()).suspended ? [teslaSuspended().message] : [];
}

/** A proxy may hold the private key in our place. */
async function keyFaults(needs: DoctorNeeds): Promise<string[]> {
  if (!(await localKey(needs))) return [noPublicKey().message];
  if (needs.config.VEHICLE_COMMAND_PROXY_URL || (await signingKey(needs))) return [];
  return [(await whyNoSigningKey(needs)).message];
}

async function keyPassed({ config, db }: DoctorNeeds): Promise<string> {
  const file = await new Keyring(config, db).fileToSave();
  return `There is a key.${file ? ` Keep a copy of ${file}, which no backup holds.` : ''}`;
}

/** Registration counts per region, so each linked account's region is asked. */
async function registrationFaults(needs: DoctorNeeds): Promise<string[]> {
  const domain = await knownDomain(needs);
  const register = `Serve ${publicKeyUrl(domain)}, then POST /devtools/register-partner.`;
  if (!domain) return [`No domain is registered. ${register}`];
  const links = await needs.db.em().find(LinkEntity, { relay: null });
  const { apiBase } = endpoints(needs.config);
  const faults: string[] = [];
  for (const base of new Set(links.length > 0 ? links.map((link) => link.base_url ?? apiBase) : [apiBase])) {
    const { verification } = await compareKeys(needs, domain, base);
    if (!verification.matches_local)
      faults.push(
        `${base} holds ${verification.remote_key_found ? 'another' : 'no'} key for ${domain}. ${register}`,
      );
  }
  return faults;
}

async function linkFaults({ db, tesla }: DoctorNeeds): Promise<string[]> {
  const links = await db.em().findAll(LinkEntity);
  const ids = links.map(({ owner_id }) => owner_id);
  const owners = await db.em().find(UserEntity, ids, { orderBy: { id: 'asc' } });
  const faults = owners.length === 0 ? [teslaNotLinked().message] : [];
  for (const { id, subject } of owners) {
    const { authenticated, missing_scopes, message } = await tesla.status(id);
    if (!authenticated || missing_scopes.length > 0)
      faults.push(subject ? `${subject}: ${message}` : message);
  }
  return faults;
}

async function proxyFaults({ config }: DoctorNeeds): Promise<string[]> {
  if (!config.VEHICLE_COMMAND_PROXY_URL) return [];
  const { origin, ca } = await commandProxy(config);
  const url = new URL('/health', origin);
  const { status } = await exchange({ method: 'GET', url, ca, timeoutSeconds: config.VENDOR_TIMEOUT_S });
  return status === 200 ? [] : [`${url} answered ${status}. Check VEHICLE_COMMAND_PROXY_URL.`];
}

/** A relay's cars hold its key, and stream to it. */
async function ownApplicationCars({ tesla }: DoctorNeeds): Promise<LinkedVehicle[]> {
  return (await tesla.linkedVehicles()).filter(({ relay }) => !relay);
}

async function pairingFaults(needs: DoctorNeeds): Promise<string[]> {
  const domain = await requireDomain(needs, undefined);
  const faults: string[] = [];
  for (const { vehicleId, vin } of await ownApplicationCars(needs)) {
    const { keyPaired, signingRequired } = await needs.tesla.fleetStatus(vehicleId, { fresh: true });
    if (keyPaired === null) faults.push(`${vin}: Tesla did not say whether the key is paired. Try again.`);
    // Cars that take unsigned commands cannot hold a key.
    else if (!keyPaired && signingRequired !== false)
      faults.push(`${vin}: open ${pairingUrl(domain, vin)} on a phone with the owner's Tesla app.`);
  }
  return faults;
}

async function streamFaults(needs: DoctorNeeds): Promise<string[]> {
  const { streaming } = needs;
  const ids = (await ownApplicationCars(needs)).map(({ vehicleId }) => vehicleId);
  await streaming.check(ids);
  // A car that was switched off on purpose has been checked.
  return (await streaming.statuses(ids)).flatMap(({ vin, vehicle_id, checked_at, message }) => {
    if (!checked_at)
      return [`${vin}: POST /devtools/fleet-telemetry-subscribe with {"vehicle_id": ${vehicle_id}}.`];
    return message ? [`${vin}: ${message}`] : [];
  });
}

async function signalFaults({ streaming, usage, clock, config }: DoctorNeeds): Promise<string[]> {
  const heard = await usage.streamedSince(clock.now() - 7 * DAY);
  const way = config.FLEET_TELEMETRY_LISTEN
    ? `that ${config.FLEET_TELEMETRY_HOST}:${config.FLEET_TELEMETRY_PORT} reaches Voltrail from the internet as plain TCP, with nothing ending TLS on the way,`
    : 'the telemetry server, "voltrail bridge"';
  const faults: string[] = [];
  for (const { vin, vehicle_id, state } of await streaming.statuses(null)) {
    if (state !== 'active' && state !== 'pending') continue;
    if (!heard.has(vehicle_id))
      faults.push(
        `${vin} has streamed nothing in the last week. Wake it, then check ${way} and GET /vendor/fleet-telemetry/errors.`,
      );
  }
  return faults;
}

/** In the order of the set-up. */
export const CHECKS: Check[] = [
  { name: 'settings', after: [], passed: 'The application is configured.', faults: settingsFaults },
  {
    name: 'fleet-api',
    after: ['settings'],
    passed: 'The Fleet API answers.',
    faults: async (needs) => {
      const { error } = await testConnectivity(needs);
      return error ? [`${error} Check the network and VENDOR_API_BASE_URL.`] : [];
    },
  },
  {
    name: 'key',
    after: [],
    passed: keyPassed,
    faults: keyFaults,
  },
  {
    name: 'registration',
    after: ['fleet-api', 'key'],
    passed: 'Tesla holds this key.',
    faults: registrationFaults,
  },
  { name: 'link', after: ['settings'], passed: 'Linked, with every scope.', faults: linkFaults },
  {
    name: 'vehicles',
    after: ['link'],
    passed: 'Vehicles are synced.',
    faults: async ({ tesla }) =>
      (await tesla.linkedVehicles()).length > 0 ? [] : ['No vehicle is synced. POST /vehicles/sync.'],
  },
  {
    name: 'proxy',
    after: ['settings'],
    passed: async ({ config }) =>
      config.VEHICLE_COMMAND_PROXY_URL
        ? 'The command proxy answers.'
        : 'Voltrail signs commands itself, and needs no proxy.',
    faults: proxyFaults,
  },
  {
    name: 'pairing',
    after: ['registration', 'vehicles'],
    passed: 'Every car that needs the key has it.',
    faults: pairingFaults,
  },
  {
    name: 'telemetry-server',
    after: [],
    passed: async ({ config }) =>
      config.FLEET_TELEMETRY_LISTEN
        ? `The cars dial Voltrail at ${config.FLEET_TELEMETRY_HOST}:${config.FLEET_TELEMETRY_PORT}.`
        : 'Its name and certificate chain are set.',
    faults: (needs) => telemetryServer(needs).then(() => expiryWarnings(needs, needs.clock.now())),
  },
  {
    name: 'streaming',
    after: ['proxy', 'pairing', 'telemetry-server'],
    passed: 'Tesla holds the configurations.',
    faults: streamFaults,
  },
  {
    name: 'signals',
    after: ['streaming'],
    passed: 'Every configured car has streamed in the last week.',
    faults: signalFaults,
  },
];

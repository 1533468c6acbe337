import { createHash, createPublicKey } from 'node:crypto';
import { type IncomingMessage, get as plainGet } from 'node:http';
import { get as secureGet } from 'node:https';
import { text } from 'node:stream/consumers';
import { requireRegistration } from './access.js';
import { type Answer, type Call, failure, success } from './http.js';
import { CLIENT_ID, type Region, type Site, type World } from './world.js';

const KEY_PATH = '/.well-known/appspecific/com.tesla.3p.public-key.pem';
const DOMAIN = /^[a-z0-9-]+(\.[a-z0-9-]+)+$/;
const FETCH_TIMEOUT_MS = 10_000;
const POINT_BYTES = 65;

export async function answerPartner(
  world: World,
  region: Region,
  route: string,
  call: Call,
): Promise<Answer> {
  if (route === 'POST partner_accounts') return register(world, region, call.body?.domain);
  requireRegistration(world, region);
  switch (route) {
    case 'GET partner_accounts/public_key': {
      const key = world.publicKeys.get(call.url.searchParams.get('domain') ?? '');
      if (!key) throw failure(404, 'not_found');
      return success({ public_key: key });
    }
    case 'GET partner_accounts/fleet_telemetry_errors':
      return success({ fleet_telemetry_errors: world.telemetryErrors });
    case 'GET partner_accounts/fleet_telemetry_error_vins':
      return success({
        fleet_telemetry_error_vins: [...new Set(world.telemetryErrors.map(({ vin }) => vin))],
      });
    default:
      throw failure(404, 'not_found');
  }
}

async function register(world: World, region: Region, domain: unknown): Promise<Answer> {
  if (typeof domain !== 'string' || !DOMAIN.test(domain))
    throw failure(400, 'Invalid domain: use lower case and no scheme');
  const point = await fetchPublicKey(domain, world.domains.get(domain)).catch((error: Error) => {
    throw failure(400, `Public key download failed for https://${domain}${KEY_PATH}: ${error.message}`);
  });
  world.publicKeys.set(domain, point.toString('hex'));
  world.registeredRegions.add(region);
  return success({
    client_id: CLIENT_ID,
    name: 'Simulated application',
    domain,
    public_key: point.toString('hex'),
    public_key_hash: createHash('md5').update(point).digest('hex'),
  });
}

function requestKey(domain: string, { url, ca }: Site): Promise<IncomingMessage> {
  const address = new URL(KEY_PATH, url);
  const options = { agent: false, signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) };
  return new Promise((resolve, reject) => {
    const sent =
      address.protocol === 'https:'
        ? secureGet(address, { ...options, ca, servername: domain, headers: { host: domain } }, resolve)
        : plainGet(address, options, resolve);
    sent.on('error', reject);
  });
}

/** The key's uncompressed point. No redirect is followed. */
async function fetchPublicKey(domain: string, site: Site | undefined): Promise<Buffer> {
  if (!site) throw new Error('no such host');
  const response = await requestKey(domain, site);
  const pem = await text(response);
  if (response.statusCode !== 200) throw new Error(`status ${response.statusCode}`);
  if (!pem.includes('-----BEGIN PUBLIC KEY-----')) throw new Error('not a PEM public key');
  const key = createPublicKey(pem);
  if (key.asymmetricKeyDetails?.namedCurve !== 'prime256v1') throw new Error('not a P-256 key');
  return key.export({ type: 'spki', format: 'der' }).subarray(-POINT_BYTES);
}

import { createHash, createPublicKey } from 'node:crypto';
import { requireRegistration } from './access.js';
import { type Answer, type Call, failure, success } from './http.js';
import { CLIENT_ID, type Region, type World } from './world.js';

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
  const point = await fetchPublicKey(world.domains.get(domain)).catch((error: Error) => {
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

/** The key's uncompressed point. */
async function fetchPublicKey(origin: string | undefined): Promise<Buffer> {
  if (!origin) throw new Error('no such host');
  const response = await fetch(new URL(KEY_PATH, origin), {
    redirect: 'error',
    signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
  });
  const pem = await response.text();
  if (!response.ok) throw new Error(`status ${response.status}`);
  if (!pem.includes('-----BEGIN PUBLIC KEY-----')) throw new Error('not a PEM public key');
  const key = createPublicKey(pem);
  if (key.asymmetricKeyDetails?.namedCurve !== 'prime256v1') throw new Error('not a P-256 key');
  return key.export({ type: 'spki', format: 'der' }).subarray(-POINT_BYTES);
}

import { type Clock, systemClock } from '../../src/platform/clock.js';
import { SimulatedCar, startTeslaSimulator, type TeslaSimulatorOptions } from '../../src/simulator/index.js';
import { selfSignedCertificate } from '../../src/simulator/tesla/certificate.js';
import { type AppOptions, type Reply, type restClient, startApp } from './app.js';

export const SIMULATED_VIN = '5YJ3E1EA7KF000001';

export const DOMAIN = 'voltrail.example.com';

const tls = await selfSignedCertificate();

export interface LinkedAppOptions extends AppOptions, Pick<TeslaSimulatorOptions, 'region' | 'pageSize'> {
  cars?: SimulatedCar[];
  /** Whether the account is linked and synced. With `FORWARD_AUTH_HEADER`, it is alice's. */
  linked?: boolean;
  paired?: boolean;
  /** Whether the partner account is registered. Without that, a sync gets 412. */
  registered?: boolean;
  /** With no proxy: the app has a key, has registered it, and signs by itself. */
  direct?: boolean;
}

function parkedCar(clock: Clock) {
  return new SimulatedCar({
    vin: SIMULATED_VIN,
    name: 'Test car',
    seed: 1,
    now: clock.now(),
    routine: 'idle',
  });
}

function expectStatus(step: string, reply: Reply, status: number) {
  if (reply.status !== status) throw new Error(`${step} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
  return reply;
}

/** The app with every Tesla URL pointing at a simulator of its own. */
export async function startLinkedApp(options: LinkedAppOptions = {}) {
  const {
    clock = systemClock,
    cars = [parkedCar(clock)],
    linked = true,
    paired = true,
    registered = true,
    direct = false,
    region,
    pageSize,
    ...appOptions
  } = options;
  const sim = await startTeslaSimulator({ clock, cars, region, pageSize, tls });
  if (registered) sim.registerPartner();
  if (paired) for (const car of cars) sim.pair(car.vin);
  // Polls in the background would add requests that a test did not make.
  const env = {
    ...sim.env,
    ...(direct && { VEHICLE_COMMAND_PROXY_URL: '', VEHICLE_COMMAND_PROXY_CA_FILE: '' }),
    POLL_ENABLED: 'false',
    VENDOR_REDIRECT_URI: 'http://localhost/api/v1/auth/callback',
    ...options.env,
  };
  const app = await startApp({ ...appOptions, clock, env }).catch(async (error) => {
    await sim.close();
    throw error;
  });
  const owner = app.env.FORWARD_AUTH_HEADER ? app.with({ [app.env.FORWARD_AUTH_HEADER]: 'alice' }) : app;

  /** Goes through the login as a browser does, then syncs the cars. Gives the sync's reply. */
  async function link(client: ReturnType<typeof restClient> = owner) {
    const login = expectStatus('The login', await client.get('/auth/login'), 302);
    const authorizeUrl = login.headers.get('location') ?? '';
    if (!authorizeUrl.startsWith(`${sim.env.VENDOR_AUTH_URL}/`))
      throw new Error(`The login leads away from the simulator: ${authorizeUrl}`);
    const consent = await fetch(authorizeUrl, { redirect: 'manual' });
    const text = await consent.text();
    const callback = consent.headers.get('location');
    if (!callback) throw new Error(`The authorize page gave ${consent.status}: ${text}`);
    expectStatus('The callback', await client.get(`/auth/callback${new URL(callback).search}`), 200);
    const sync = await client.post('/vehicles/sync');
    return registered ? expectStatus('The sync', sync, 200) : sync;
  }

  async function registerKey() {
    expectStatus('The key', await owner.post('/devtools/generate-keypair', {}), 200);
    sim.resolveDomain(DOMAIN, app.url);
    expectStatus('The registration', await owner.post('/devtools/register-partner', { domain: DOMAIN }), 200);
  }

  async function stop() {
    await app.stop();
    await sim.close();
  }

  try {
    if (direct) await registerKey();
    if (linked) await link();
  } catch (error) {
    await stop();
    throw error;
  }
  return { app, sim, cars, link, stop };
}

export type LinkedApp = Awaited<ReturnType<typeof startLinkedApp>>;

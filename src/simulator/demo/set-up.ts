import type { Environment } from '../../platform/config/index.js';
import type { TeslaSimulator } from '../tesla/index.js';
import { callApi, linkAccount } from './owner.js';

/** Only the simulator is told of these names, and nothing looks them up. */
const DOMAIN = 'voltrail.example.com';
const TELEMETRY_HOST = 'telemetry.example.com';

/** Only these are taken over, so that none of the user's servers and accounts is ever reached. */
const INHERITED = ['HOST', 'PORT', 'ALLOWED_HOSTS', 'CORS_ORIGINS', 'LOG_LEVEL', 'LOG_FORMAT'];

/** A feature that calls an outside host by default must be switched off here. */
export function demoSettings(environment: Environment): Environment {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, environment[name]])),
    // Helix reaches a provider only where the user has turned it on and named one.
    ...Object.fromEntries(Object.entries(environment).filter(([name]) => name.startsWith('AI_'))),
    DATA_DIR: environment.DATA_DIR?.trim() || './data-demo',
    // Not 1883, where real cars may be publishing.
    MQTT_PORT: '0',
    PRICE_SOURCES_ENABLED: 'false',
    VENDOR_REDIRECT_URI: `http://localhost:${environment.PORT?.trim() || 8080}/api/v1/auth/callback`,
  };
}

/** The direct way: with no proxy, and with the cars' stream taken on a free loopback port. */
export function teslaSettings({ env }: TeslaSimulator): Environment {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.includes('PROXY'))),
    FLEET_TELEMETRY_HOST: TELEMETRY_HOST,
    FLEET_TELEMETRY_LISTEN: '127.0.0.1:0',
  };
}

/** Takes an owner's steps through the API. They are needed at every start, since the simulator is new. */
export async function setUpTesla(
  sim: TeslaSimulator,
  appUrl: string,
  vins: readonly string[],
): Promise<void> {
  const { configured } = (await callApi(appUrl, 'GET', '/devtools/public-key-status')) as {
    configured: boolean;
  };
  if (!configured) await callApi(appUrl, 'POST', '/devtools/generate-keypair', {});
  sim.resolveDomain(DOMAIN, appUrl);
  await callApi(appUrl, 'POST', '/devtools/register-partner', { domain: DOMAIN });
  // The demo's keys open nothing real, so nobody need be asked to keep them.
  await callApi(appUrl, 'POST', '/setup/sealing-key', {});
  for (const vin of vins) sim.pair(vin);
  await linkAccount(appUrl);
  // The default intervals are chosen to be cheap, and would leave less to watch.
  const defaults = (await callApi(appUrl, 'GET', '/devtools/fleet-telemetry-defaults')) as { fields: object };
  const fields = Object.keys(defaults.fields).map((field) => ({ field, interval_seconds: 1 }));
  for (const { id, vin } of (await callApi(appUrl, 'GET', '/vehicles')) as { id: number; vin: string }[]) {
    if (vins.includes(vin))
      await callApi(appUrl, 'POST', '/devtools/fleet-telemetry-subscribe', { vehicle_id: id, fields });
  }
}

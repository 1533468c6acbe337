import type { Environment } from '../../platform/config/index.js';
import type { TeslaSimulator } from '../tesla/index.js';
import { apiClient, linkAccount } from './owner.js';

/** Only the simulator is told of these names, and nothing looks them up. */
const DOMAIN = 'voltrail.example.com';
const TELEMETRY_HOST = 'telemetry.example.com';

export function teslaSettings({ env }: TeslaSimulator): Environment {
  return {
    ...env,
    FLEET_TELEMETRY_HOST: TELEMETRY_HOST,
    FLEET_TELEMETRY_CA_FILE: env.VEHICLE_COMMAND_PROXY_CA_FILE,
  };
}

/** Takes an owner's steps through the API. They are needed at every start, since the simulator is new. */
export async function setUpTesla(
  sim: TeslaSimulator,
  appUrl: string,
  vins: readonly string[],
): Promise<void> {
  const call = apiClient(appUrl);
  const { configured } = (await call('GET', '/devtools/public-key-status')) as { configured: boolean };
  if (!configured) await call('POST', '/devtools/generate-keypair', {});
  sim.resolveDomain(DOMAIN, appUrl);
  await call('POST', '/devtools/register-partner', { domain: DOMAIN });
  for (const vin of vins) sim.pair(vin);
  await linkAccount(appUrl);
  for (const { id, vin } of (await call('GET', '/vehicles')) as { id: number; vin: string }[]) {
    if (!vins.includes(vin)) continue;
    await call('POST', '/devtools/fleet-telemetry-subscribe', { vehicle_id: id });
    // The default fields are chosen to be cheap, and would leave less to watch.
    sim.configureStreaming(vin);
  }
}

import { z } from 'zod';
import { explain, memberOf, responseOf, teslaFailed } from '../../../tesla/index.js';
import { signTelemetryConfig } from '../../../tesla/signing/jws.js';
import type { LinkedVehicle } from '../fleet.sql.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { TeslaRequest } from '../link/transport.js';
import type { Needs } from '../needs.js';
import { requireSigningKey } from '../partner/keys.js';
import { Held, SKIPS } from './comparison.js';
import type { Outcome, TelemetryConfig } from './schema.js';

type UpstreamNeeds = Needs<'config' | 'db'> & { tesla: TeslaLink };

const Skipped = z.record(z.string(), z.array(z.string()).catch([])).catch({});

/** The proxy signs it where there is one. */
async function signed(
  needs: UpstreamNeeds,
  vins: string[],
  config: TelemetryConfig,
): Promise<Pick<TeslaRequest, 'path' | 'via' | 'body'>> {
  if (needs.config.VEHICLE_COMMAND_PROXY_URL)
    return { path: '/vehicles/fleet_telemetry_config', via: 'proxy', body: { vins, config } };
  const token = signTelemetryConfig(await requireSigningKey(needs), config);
  return { path: '/vehicles/fleet_telemetry_config_jws', body: { vins, token } };
}

export async function sendConfig(
  needs: UpstreamNeeds,
  car: LinkedVehicle,
  config: TelemetryConfig,
): Promise<Outcome> {
  const vins = [car.vin];
  const response = responseOf(
    await needs.tesla.forVehicle(car.vehicleId, {
      method: 'POST',
      ...(await signed(needs, vins, config)),
      loggedBody: { vins, hostname: config.hostname, fields: Object.keys(config.fields).length },
    }),
  );
  // A skipped car is no HTTP error.
  for (const [reason, skipped] of Object.entries(Skipped.parse(memberOf(response, 'skipped_vehicles'))))
    if (skipped.includes(car.vin))
      return { state: 'skipped', message: SKIPS.get(reason) ?? `Tesla skipped the car: ${reason}.` };
  if (!memberOf(response, 'updated_vehicles')) throw teslaFailed('Tesla did not confirm the configuration.');
  return { state: 'pending', message: null };
}

export async function readConfig(tesla: TeslaLink, car: LinkedVehicle): Promise<Held> {
  const path = `/vehicles/${car.vin}/fleet_telemetry_config`;
  const { data } = Held.safeParse(responseOf(await tesla.forVehicle(car.vehicleId, { method: 'GET', path })));
  if (!data) throw teslaFailed("Tesla's answer is not a telemetry configuration.");
  return data;
}

export async function deleteConfig(tesla: TeslaLink, userId: number, vin: string): Promise<void> {
  const reply = await tesla.forUser(userId, {
    method: 'DELETE',
    path: `/vehicles/${vin}/fleet_telemetry_config`,
  });
  if (reply.status >= 300 && reply.status !== 404) throw explain(reply);
}

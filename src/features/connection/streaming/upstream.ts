import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { codeOf, defineError } from '../../../domain/errors.js';
import type { Config } from '../../../platform/config/index.js';
import { explain, memberOf, responseOf, teslaFailed } from '../../../tesla/index.js';
import type { LinkedVehicle } from '../fleet.sql.js';
import type { TeslaLink } from '../link/tesla-link.js';
import { DEFAULT_FIELDS } from './fields.js';
import type { Plan, StreamState } from './schema.js';

const noServer = defineError(
  'STREAM_SERVER_NOT_CONFIGURED',
  409,
  'Set FLEET_TELEMETRY_HOST and FLEET_TELEMETRY_CA_FILE to the name and certificate chain of your telemetry server.',
);

export interface Outcome {
  state: StreamState;
  message: string | null;
}

const SKIPS = new Map([
  ['missing_key', 'The car lacks the key. POST /devtools/pair-vehicle-key gives the link that adds it.'],
  ['unsupported_hardware', "The car's hardware cannot stream. It is polled."],
  ['unsupported_firmware', 'The car needs firmware 2024.26 or later to stream.'],
  ['max_configs', 'The car streams to as many applications as it can. Remove one.'],
]);
const DROPPED =
  'Tesla no longer holds the configuration, as after a passed billing limit or withdrawn consent. Check both, then POST /devtools/fleet-telemetry-subscribe.';
const Skipped = z.record(z.string(), z.array(z.string()).catch([])).catch({});
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export async function telemetryServer(
  config: Config,
): Promise<{ hostname: string; port: number; ca: string }> {
  const {
    FLEET_TELEMETRY_HOST: hostname,
    FLEET_TELEMETRY_PORT: port,
    FLEET_TELEMETRY_CA_FILE: file,
  } = config;
  if (!hostname || !file) throw noServer();
  const text = await readFile(file, 'utf8').catch((error) => {
    throw noServer(`FLEET_TELEMETRY_CA_FILE cannot be read (${codeOf(error)}).`);
  });
  // Only the certificates leave: the file may also hold the server's key.
  const chain = text.match(CERTIFICATE);
  if (!chain) throw noServer('FLEET_TELEMETRY_CA_FILE holds no PEM certificate.');
  return { hostname, port, ca: `${chain.join('\n')}\n` };
}

export async function sendConfig(
  tesla: TeslaLink,
  settings: Config,
  car: LinkedVehicle,
  plan: Plan,
): Promise<Outcome> {
  const fields = plan.fields ?? DEFAULT_FIELDS;
  const config = {
    ...(await telemetryServer(settings)),
    fields,
    alert_types: ['service'],
    delivery_policy: 'latest',
  };
  const response = responseOf(
    await tesla.forVehicle(car.vehicleId, {
      method: 'POST',
      path: '/vehicles/fleet_telemetry_config',
      via: 'proxy',
      body: { vins: [car.vin], config },
      loggedBody: { vins: [car.vin], hostname: config.hostname, fields: Object.keys(fields).length },
    }),
  );
  // A skipped car is no HTTP error.
  for (const [reason, vins] of Object.entries(Skipped.parse(memberOf(response, 'skipped_vehicles'))))
    if (vins.includes(car.vin))
      return { state: 'skipped', message: SKIPS.get(reason) ?? `Tesla skipped the car: ${reason}.` };
  if (!memberOf(response, 'updated_vehicles')) throw teslaFailed('Tesla did not confirm the configuration.');
  return { state: 'pending', message: null };
}

const Held = z.object({
  synced: z.boolean(),
  config: z.object({ fields: z.record(z.string(), z.unknown()).nullish() }).nullish(),
});

/** What became of a configuration that Tesla once accepted. */
export async function readConfig(tesla: TeslaLink, car: LinkedVehicle): Promise<Outcome> {
  const path = `/vehicles/${car.vin}/fleet_telemetry_config`;
  const { data } = Held.safeParse(responseOf(await tesla.forVehicle(car.vehicleId, { method: 'GET', path })));
  if (!data) throw teslaFailed("Tesla's answer is not a telemetry configuration.");
  if (!data.config?.fields) return { state: 'dropped', message: DROPPED };
  return { state: data.synced ? 'active' : 'pending', message: null };
}

export async function deleteConfig(tesla: TeslaLink, userId: number, vin: string): Promise<void> {
  const reply = await tesla.forUser(userId, {
    method: 'DELETE',
    path: `/vehicles/${vin}/fleet_telemetry_config`,
  });
  if (reply.status >= 300 && reply.status !== 404) throw explain(reply);
}

import { z } from 'zod';
import { OWN_FIELDS } from '../../domain/signals/fields.js';
import { SIGNALS } from '../../domain/signals/index.js';
import { requireScope, requireVehicle } from './access.js';
import { type Answer, failure, success } from './http.js';
import { TelemetryConfig } from './stream.js';
import type { Grant } from './tokens.js';
import type { World } from './world.js';

const ConfigRequest = z.object({ vins: z.array(z.string()).min(1), config: TelemetryConfig });

/** Gives the cars a configuration whose signature has been seen to. */
export function configureTelemetry(world: World, grant: Grant, body: unknown): Answer {
  requireScope(grant, 'vehicle_device_data');
  const request = ConfigRequest.safeParse(body);
  if (!request.success) throw failure(400, z.prettifyError(request.error));
  const { vins, config } = request.data;
  const unknown = Object.keys(config.fields).find(
    (field) => !SIGNALS.has(field) || OWN_FIELDS.includes(field),
  );
  if (unknown) throw failure(400, `Unknown field ${unknown}`);
  if ('Location' in config.fields) requireScope(grant, 'vehicle_location');

  const vehicles = vins.map((vin) => requireVehicle(world, grant, vin));
  const updated = vehicles.filter(({ paired, canStream }) => paired && canStream);
  for (const { stream } of updated) stream.configure(config, world.clock.now());
  const skipped = {
    missing_key: vehicles.filter(({ paired }) => !paired).map(({ car }) => car.vin),
    unsupported_hardware: [],
    unsupported_firmware: vehicles
      .filter(({ paired, canStream }) => paired && !canStream)
      .map(({ car }) => car.vin),
    max_configs: [],
  };
  return success({
    updated_vehicles: updated.length,
    ...(updated.length < vehicles.length && { skipped_vehicles: skipped }),
  });
}

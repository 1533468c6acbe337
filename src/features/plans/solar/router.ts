import { z } from 'zod';
import { isFresh, type SolarReading } from '../../../domain/planning/solar.js';
import { formatTimestamp } from '../../../domain/time.js';
import { can, Id, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { geofence } from '../../places/index.js';
import type { Needs } from '../needs.js';
import { readingAt, storeReading } from './readings.js';
import { ExportPower, SolarMeter } from './schema.js';

const procedure = procedureWith({ tag: 'Charge Plans' });
const ByPlace = z.object({ geofence_id: Id });

export function solarRouter(needs: Needs<'db' | 'clock' | 'queue'>): Procedures {
  const toMeter = (geofence_id: number, reading: SolarReading | null): SolarMeter => ({
    geofence_id,
    export_power_w: reading?.exportW ?? null,
    read_at: reading && formatTimestamp(reading.at),
    fresh: isFresh(reading, needs.clock.now()),
  });
  return {
    get: procedure({
      summary: "Get the newest reading of a place's grid meter",
      route: 'GET /geofences/{geofence_id}/solar',
      access: can.read(geofence),
      graphql: 'solarMeter',
      relations: [{ on: 'Geofence', field: 'solar', args: { geofence_id: 'id' } }],
    })
      .input(ByPlace)
      .output(SolarMeter)
      .query(async ({ input: { geofence_id } }) => toMeter(geofence_id, await readingAt(needs, geofence_id))),

    report: procedure({
      summary: 'Report the power that a place exports',
      description:
        'Send it every 10 to 60 seconds. A reading within 15 seconds and 100 W of the stored one leaves that as it is.',
      route: 'PUT /geofences/{geofence_id}/solar',
      access: can.write(geofence),
      tallied: true,
    })
      .input(ByPlace.extend({ export_power_w: ExportPower }))
      .output(SolarMeter)
      .mutation(async ({ input: { geofence_id, export_power_w } }) => {
        const reading = { exportW: export_power_w, at: needs.clock.now() };
        return toMeter(geofence_id, (await storeReading(needs, geofence_id, reading)) ?? geofence.missing());
      }),
  };
}

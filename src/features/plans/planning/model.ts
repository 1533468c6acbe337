import { geofenceAt } from '../../../domain/geofence.js';
import { learnModel, type Stretch } from '../../../domain/planning/model.js';
import type { ChargingModel } from '../../../domain/planning/types.js';
import { AC_POWER_FIELDS } from '../../../domain/signals/mains.js';
import { asCoordinates, LEVEL_FIELDS } from '../../../domain/signals/readings.js';
import type { Values } from '../../../domain/signals/types.js';
import { toMicros } from '../../../domain/time.js';
import { framesBetween } from '../../../signals/index.js';
import { findRows, type RecordRow } from '../../history/index.js';
import { GeofenceEntity, geofence } from '../../places/index.js';
import type { Needs } from '../needs.js';

export type ModelNeeds = Needs<'db' | 'clock' | 'live' | 'signalLog'>;
type Charge = RecordRow<'charge'>;

/** How many of the car's charges are searched, and how many of those at the place are read from the log. */
const SEARCHED = 200;
const READ = 6;
const SHAPE = {
  anchors: [...AC_POWER_FIELDS, ...LEVEL_FIELDS, 'ChargeCurrentRequest'],
  carried: ['ChargeCurrentRequestMax'],
} as const;

export async function liveValues({ live }: Needs<'live'>, vehicleId: number): Promise<Values> {
  return Object.fromEntries([...(await live.of(vehicleId))].map(([field, { value }]) => [field, value]));
}

async function stretchesOf({ signalLog, clock }: ModelNeeds, charge: Charge): Promise<Stretch[]> {
  const from = toMicros(charge.started_at);
  const to = charge.ended_at ? toMicros(charge.ended_at) : Math.max(from, clock.now());
  const frames = await framesBetween(signalLog, charge.vehicle_id, SHAPE, { from, to });
  return frames.map(({ ts, values }, index) => ({ values, length: (frames[index + 1]?.ts ?? to) - ts }));
}

const endLevel = (charge: Charge): number => charge.end_battery_level ?? 0;

/** The newest, and the one that went highest, since few charges show the taper. */
function telling(charges: Charge[]): Charge[] {
  const fullest = charges.toSorted((a, b) => endLevel(b) - endLevel(a))[0];
  return charges.filter((charge, index) => index < READ || charge === fullest);
}

/** How this car charges at this place. */
export async function modelOf(
  needs: ModelNeeds,
  vehicleId: number,
  geofenceId: number,
): Promise<ChargingModel> {
  const fence = (await needs.db.em().findOne(GeofenceEntity, geofenceId)) ?? geofence.missing();
  const charges = await findRows(
    needs.db,
    'charge',
    { vehicle_id: vehicleId },
    { limit: SEARCHED, order: 'desc' },
  );
  const watched = charges.filter(({ inferred }) => !inferred);
  const here = [];
  for (const charge of telling(
    watched.filter((each) => each.charger_type !== 'dc' && geofenceAt([fence], each)),
  )) {
    const stretches = await stretchesOf(needs, charge);
    here.push({ addedWh: charge.energy_added_wh, drawnWh: charge.energy_drawn_wh, stretches });
  }
  const live = await liveValues(needs, vehicleId);
  const position = asCoordinates(live.Location);
  return learnModel({
    here,
    anywhere: watched.map((charge) => ({
      addedWh: charge.energy_added_wh ?? 0,
      points: endLevel(charge) - (charge.start_battery_level ?? Infinity),
    })),
    live,
    pluggedInHere:
      position !== null &&
      geofenceAt([fence], position) !== undefined &&
      live.DetailedChargeState !== 'Disconnected',
  });
}

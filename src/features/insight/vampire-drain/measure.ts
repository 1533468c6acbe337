import { groupBy } from '../../../domain/group-by.js';
import { asNumber, asText } from '../../../domain/signals/readings.js';
import type { FieldName, Values } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { fall, type Gauges, parkedLoss, secondsOn } from '../../../domain/vampire-drain.js';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { resolveDates } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { findParks, type Park } from './parks.sql.js';
import type { ParkSelection, VampireDrain, VampireDrainStats } from './schema.js';

export type DrainNeeds = Needs<'db' | 'settings' | 'signalLog'>;

const SWITCHES: FrameShape = { anchors: ['SentryMode', 'HvacPower', 'ClimateKeeperMode'], carried: [] };

function anyOn(...modes: Values[FieldName][]): boolean | null {
  const known = modes.map(asText).filter((mode) => mode !== null && mode !== 'Unknown');
  return known.length > 0 ? known.some((mode) => mode !== 'Off') : null;
}

function gauges(values: Values | undefined, level: number | null, rangeM: number | null): Gauges {
  const lockedPoints = fall(asNumber(values?.BatteryLevel), asNumber(values?.Soc));
  // A gauge that has lost its reading says 0.
  return { level, rangeM, lockedPoints, energyWh: asNumber(values?.EnergyRemaining) || null };
}

async function measureVehicle(log: SignalLog, vehicleId: number, parks: Park[]): Promise<VampireDrain[]> {
  const times: Micros[] = parks.flatMap((park) => [toMicros(park.start_time), toMicros(park.end_time)]);
  const held = await log.valuesAt(vehicleId, ['EnergyRemaining', 'BatteryLevel', 'Soc'], times);
  const frames = await framesBetween(log, vehicleId, SWITCHES, {
    from: Math.min(...times),
    to: Math.max(...times),
  });
  const sentry = frames.map(({ ts, values }) => ({ ts, on: anyOn(values.SentryMode) }));
  const climate = frames.map(({ ts, values }) => ({
    ts,
    on: anyOn(values.HvacPower, values.ClimateKeeperMode),
  }));
  return parks.map((park, index) => {
    const [from, to] = [toMicros(park.start_time), toMicros(park.end_time)];
    const loss = parkedLoss(
      gauges(held[2 * index], park.start_battery_level, park.start_range_m),
      gauges(held[2 * index + 1], park.end_battery_level, park.end_range_m),
      { whPerPoint: park.wh_per_point, whPerM: park.wh_per_m },
    );
    const duration_hours = (to - from) / HOUR;
    return {
      ...park,
      duration_s: (to - from) / SECOND,
      duration_hours,
      range_lost_m: fall(park.start_range_m, park.end_range_m),
      energy_lost_wh: loss && Math.round(loss.wh),
      energy_source: loss?.source ?? null,
      drain_rate_w: loss && loss.wh / duration_hours,
      sentry_on_s: secondsOn(sentry, from, to),
      climate_on_s: secondsOn(climate, from, to),
    };
  });
}

export async function drainEvents(
  { db, settings, signalLog }: DrainNeeds,
  caller: Caller,
  input: ParkSelection,
): Promise<VampireDrain[]> {
  const dates = await resolveDates(settings, caller, input);
  const parks = await findParks(db, visibleVehicleIds(caller, input.vehicle_id), { ...input, ...dates });
  const events: VampireDrain[] = [];
  for (const [id, own] of groupBy(parks, (park) => park.vehicle_id))
    events.push(...(await measureVehicle(signalLog, id, own)));
  return events.sort((a, b) => toMicros(b.end_time) - toMicros(a.end_time) || a.vehicle_id - b.vehicle_id);
}

export function statsOf(events: VampireDrain[]): VampireDrainStats {
  const known = events.flatMap((event) =>
    event.energy_lost_wh === null ? [] : { ...event, wh: event.energy_lost_wh },
  );
  const lost = (some: typeof known): number => some.reduce((sum, { wh }) => sum + wh, 0);
  const rate = (some: typeof known): number | null =>
    some.length > 0 ? lost(some) / some.reduce((sum, event) => sum + event.duration_hours, 0) : null;
  return {
    total_events: events.length,
    total_energy_lost_wh: known.length > 0 ? lost(known) : null,
    avg_drain_rate_w: rate(known),
    worst_drain_wh: known.length > 0 ? known.reduce((worst, { wh }) => Math.max(worst, wh), 0) : null,
    sentry_drain_rate_w: rate(known.filter((event) => (event.sentry_on_s ?? 0) > event.duration_s / 2)),
    climate_drain_rate_w: rate(known.filter((event) => (event.climate_on_s ?? 0) > event.duration_s / 2)),
    idle_drain_rate_w: rate(known.filter((event) => !event.sentry_on_s && !event.climate_on_s)),
  };
}

import { groupBy } from '../../../domain/group-by.js';
import { type Amounts, anyOn, type ParkedCause, totalOf } from '../../../domain/ledger/index.js';
import { asNumber } from '../../../domain/signals/readings.js';
import type { Values } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { fall, type Gauges, parkedLoss, secondsOn } from '../../../domain/vampire-drain.js';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { resolveDates } from '../../accounts/index.js';
import { amountsIn } from '../ledger/measure.js';
import type { Needs } from '../needs.js';
import { findParks, type Park } from './parks.sql.js';
import type { ParkSelection, VampireDrain, VampireDrainStats } from './schema.js';

export type DrainNeeds = Needs<'db' | 'settings' | 'signalLog'>;

const SWITCHES: FrameShape = { anchors: ['SentryMode', 'HvacPower', 'ClimateKeeperMode'], carried: [] };

function gauges(values: Values | undefined, level: number | null, rangeM: number | null): Gauges {
  const lockedPoints = fall(asNumber(values?.BatteryLevel), asNumber(values?.Soc));
  // A gauge that has lost its reading says 0.
  return { level, rangeM, lockedPoints, energyWh: asNumber(values?.EnergyRemaining) || null };
}

async function measureVehicle(log: SignalLog, vehicleId: number, parks: Park[]): Promise<VampireDrain[]> {
  const times: Micros[] = parks.flatMap((park) => [toMicros(park.start_time), toMicros(park.end_time)]);
  const held = await log.valuesAt(vehicleId, ['EnergyRemaining', 'BatteryLevel', 'Soc'], times);
  const frames = await framesBetween(log, vehicleId, SWITCHES, {
    from: times.reduce((first, time) => Math.min(first, time)),
    to: times.reduce((last, time) => Math.max(last, time)),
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

function totalOrNull(values: (number | null)[]): number | null {
  return values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null);
}

/** The watts of each cause over these stays, by the ledger's split. */
async function ratesOver(
  needs: DrainNeeds,
  events: VampireDrain[],
): Promise<(cause: ParkedCause) => number | null> {
  const totals: Amounts[] = [];
  for (const [id, own] of groupBy(events, (event) => event.vehicle_id)) {
    const stays = own.map((event) => ({ from: toMicros(event.start_time), to: toMicros(event.end_time) }));
    totals.push(totalOf(await amountsIn(needs, id, stays)));
  }
  const total = totalOf(totals);
  return (cause) => {
    const hours = total[`timed_${cause}_hours`];
    return hours ? (total[`timed_${cause}_wh`] ?? 0) / hours : null;
  };
}

export async function drainStats(
  needs: DrainNeeds,
  caller: Caller,
  input: ParkSelection,
): Promise<VampireDrainStats> {
  const all = await drainEvents(needs, caller, { ...input, min_hours: 0 });
  const events = all.filter((event) => event.duration_hours >= input.min_hours);
  const short = all.filter((event) => event.duration_hours > 0 && event.duration_hours < input.min_hours);
  const known = events.filter((event) => event.energy_lost_wh !== null);
  const lost = totalOrNull(known.map((event) => event.energy_lost_wh));
  const hours = totalOrNull(known.map((event) => event.duration_hours));
  const rate = await ratesOver(needs, events);
  return {
    total_events: events.length,
    total_energy_lost_wh: lost,
    avg_drain_rate_w: lost === null || !hours ? null : lost / hours,
    worst_drain_wh: lost && known.reduce((worst, event) => Math.max(worst, event.energy_lost_wh ?? 0), 0),
    sentry_drain_rate_w: rate('sentry'),
    climate_drain_rate_w: rate('climate'),
    idle_drain_rate_w: rate('standby'),
    total_range_lost_m: totalOrNull(events.map((event) => event.range_lost_m)),
    short_events: short.length,
    short_energy_lost_wh: short.length > 0 ? totalOrNull(short.map((event) => event.energy_lost_wh)) : 0,
  };
}

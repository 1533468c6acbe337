import { groupBy } from '../../../domain/group-by.js';
import { type Amounts, anyOn, type ParkedCause, type Span, totalOf } from '../../../domain/ledger/index.js';
import { asNumber } from '../../../domain/signals/readings.js';
import type { Values } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { fall, type Gauges, parkedLoss, secondsOn } from '../../../domain/vampire-drain.js';
import {
  type CallContext,
  type Caller,
  compareIn,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { resolveDates } from '../../accounts/index.js';
import { amountsIn } from '../ledger/measure.js';
import type { Needs } from '../needs.js';
import { findParks, PARK_ORDER, type Park } from '../sessions.sql.js';
import type { ParkSelection, VampireDrain, VampireDrainStats } from './schema.js';

export type DrainNeeds = Needs<'db' | 'settings' | 'signalLog'>;

const SWITCHES: FrameShape = { anchors: ['SentryMode', 'HvacPower', 'ClimateKeeperMode'], carried: [] };

type Stay = Omit<VampireDrain, 'sentry_on_s' | 'climate_on_s'> & Pick<Park, 'ended_by'>;

const spanOf = (park: Pick<Park, 'start_time' | 'end_time'>): Span => ({
  from: toMicros(park.start_time),
  to: toMicros(park.end_time),
});

function gauges(values: Values | undefined, level: number | null, rangeM: number | null): Gauges {
  const lockedPoints = fall(asNumber(values?.BatteryLevel), asNumber(values?.Soc));
  // A gauge that has lost its reading says 0.
  return { level, rangeM, lockedPoints, energyWh: asNumber(values?.EnergyRemaining) || null };
}

async function measureVehicle(log: SignalLog, vehicleId: number, parks: Park[]): Promise<Stay[]> {
  const times: Micros[] = parks.flatMap((park) => [toMicros(park.start_time), toMicros(park.end_time)]);
  const held = await log.valuesAt(vehicleId, ['EnergyRemaining', 'BatteryLevel', 'Soc'], times);
  return parks.map((park, index) => {
    const { from, to } = spanOf(park);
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
    };
  });
}

async function withSwitches(
  log: SignalLog,
  vehicleId: number,
  stays: Stay[],
): Promise<(Stay & VampireDrain)[]> {
  const spans = stays.map(spanOf);
  const frames = await framesBetween(log, vehicleId, SWITCHES, {
    from: Math.min(...spans.map(({ from }) => from)),
    to: Math.max(...spans.map(({ to }) => to)),
  });
  const sentry = frames.map(({ ts, values }) => ({ ts, on: anyOn(values.SentryMode) }));
  const climate = frames.map(({ ts, values }) => ({
    ts,
    on: anyOn(values.HvacPower, values.ClimateKeeperMode),
  }));
  return stays.map((stay) => {
    const { from, to } = spanOf(stay);
    return { ...stay, sentry_on_s: secondsOn(sentry, from, to), climate_on_s: secondsOn(climate, from, to) };
  });
}

async function findStays(
  { db, settings, signalLog }: DrainNeeds,
  { caller, page }: Pick<CallContext, 'caller' | 'page'>,
  input: ParkSelection,
): Promise<Stay[]> {
  const dates = await resolveDates(settings, caller, input);
  const parks = await findParks({ page }, db, visibleVehicleIds(caller, input.vehicle_id), {
    ...input,
    ...dates,
  });
  const stays: Stay[][] = [];
  for (const [id, own] of groupBy(parks, (park) => park.vehicle_id))
    stays.push(await measureVehicle(signalLog, id, own));
  return stays.flat();
}

export async function drainEvents(
  needs: DrainNeeds,
  ctx: CallContext,
  input: ParkSelection,
): Promise<VampireDrain[]> {
  const events: (Stay & VampireDrain)[] = [];
  for (const [id, own] of groupBy(await findStays(needs, ctx, input), (stay) => stay.vehicle_id))
    events.push(...(await withSwitches(needs.signalLog, id, own)));
  return events.sort((a, b) => compareIn(PARK_ORDER, a, b));
}

function totalOrNull(values: (number | null)[]): number | null {
  return values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null);
}

/** The watts of each cause over these stays, by the ledger's split. */
async function ratesOver(needs: DrainNeeds, events: Stay[]): Promise<(cause: ParkedCause) => number | null> {
  const totals: Amounts[] = [];
  for (const [id, own] of groupBy(events, (event) => event.vehicle_id)) {
    totals.push(totalOf(await amountsIn(needs, id, own.map(spanOf))));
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
  const all = await findStays(needs, { caller }, { ...input, min_hours: 0 });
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

import pMap from 'p-map';
import { ratio } from '../../domain/battery/index.js';
import { statusValues } from '../../domain/teslamate/index.js';
import { SECOND, toMicros } from '../../domain/time.js';
import type { BatteryReport } from '../../features/insight/index.js';
import type { SoftwareUpdate, Vehicle } from '../../features/vehicles/index.js';
import { decimal, kilo, listOrNull, orNull } from './format.js';
import { detailsAndExterior, liveInput } from './status.js';
import { type CarVisit, carOf, pageOf, type Visit, vehicleOf, withCar } from './visit.js';

const CARS_AT_ONCE = 20;

/** An update's id is its second since then, which is stable and fits the apps' 32 bits until 2078. */
const UPDATE_EPOCH = toMicros('2010-01-01T00:00:00Z');

/** They tune TeslaMate's own polling, which Voltrail does not have. */
const CAR_SETTINGS = {
  suspend_min: 0,
  suspend_after_idle_min: 0,
  req_not_unlocked: false,
  free_supercharging: false,
  use_streaming_api: false,
};

/** In kWh per km of rated range. */
function ratedEfficiency({ current_capacity_wh, rated_range_m }: BatteryReport): number | null {
  return ratio(current_capacity_wh, rated_range_m);
}

async function installedUpdates({ calls, vehicle }: CarVisit): Promise<SoftwareUpdate[]> {
  const updates = await calls.rows('softwareUpdates.list', { vehicle_id: vehicle.id });
  return updates.filter(({ status }) => status === 'installed');
}

async function describeCar(visit: CarVisit): Promise<object> {
  const { calls, format, vehicle } = visit;
  const vehicle_id = vehicle.id;
  const [live, battery, total_charges, total_drives, updates] = await Promise.all([
    liveInput(visit),
    calls.call('battery.report', { vehicle_id }),
    calls.count('charging.list', { vehicle_id, finished: true }),
    calls.count('drives.list', { vehicle_id, finished: true }),
    installedUpdates(visit),
  ]);
  const { car_details, car_exterior } = detailsAndExterior(statusValues(live));
  const teslaId = Number(vehicle.vehicle_id);
  return {
    car_id: vehicle_id,
    name: carOf(vehicle).car_name,
    car_details: {
      // A longer id would be rounded to another car's. Tesla's second id is not kept.
      eid: Number.isSafeInteger(teslaId) ? teslaId : 0,
      vid: 0,
      vin: vehicle.vin,
      ...car_details,
      efficiency: orNull(ratedEfficiency(battery), decimal),
    },
    car_exterior,
    car_settings: CAR_SETTINGS,
    teslamate_details: {
      inserted_at: format.time(vehicle.created_at),
      updated_at: format.time(vehicle.updated_at),
    },
    teslamate_stats: { total_charges, total_drives, total_updates: updates.length },
  };
}

async function describeCars(visit: Visit, vehicles: Vehicle[]): Promise<object> {
  const cars = await pMap(vehicles, (vehicle) => describeCar({ ...visit, vehicle }), {
    concurrency: CARS_AT_ONCE,
  });
  return { cars: listOrNull(cars) };
}

export async function listCars(visit: Visit): Promise<object> {
  return describeCars(visit, await visit.calls.call('vehicles.list'));
}

export async function getCar(visit: Visit): Promise<object> {
  const vehicle = await vehicleOf(visit);
  return describeCars(visit, vehicle ? [vehicle] : []);
}

export async function listUpdates(visit: CarVisit): Promise<object> {
  const { format, vehicle } = visit;
  const { limit, offset } = pageOf(visit);
  const page = (await installedUpdates(visit)).slice(offset, offset + limit);
  const updates = page.map(({ started_at, completed_at, version }) => ({
    update_id: Math.floor((toMicros(completed_at ?? started_at) - UPDATE_EPOCH) / SECOND),
    start_date: format.time(started_at),
    end_date: format.time(completed_at ?? started_at),
    version,
  }));
  return {
    car: page.length > 0 ? carOf(vehicle) : { car_id: 0, car_name: '' },
    updates: listOrNull(updates),
  };
}

export async function batteryHealth(visit: CarVisit): Promise<object> {
  const { calls, format, vehicle } = visit;
  const report = await calls.call('battery.report', { vehicle_id: vehicle.id });
  const { current_capacity_wh: current, original_capacity_wh: original, rated_range_m: range } = report;
  const most = Math.max(original ?? 0, current ?? 0);
  const share = ratio(current, most);
  return withCar(visit, {
    battery_health: {
      max_range: format.length(ratio(range, share) ?? range),
      current_range: format.length(range),
      max_capacity: decimal(kilo(most)),
      current_capacity: decimal(kilo(current)),
      rated_efficiency: decimal(100 * (ratedEfficiency(report) ?? 0)),
      battery_health_percentage: decimal(100 * (share ?? 0)),
    },
  });
}

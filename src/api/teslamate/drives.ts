import { ratio, sum } from '../../domain/battery/index.js';
import type { Drive, DriveDetail } from '../../features/history/index.js';
import { decimal, durationOf, type Format, kilo, listOrNull, orNull, whole } from './format.js';
import { type CarVisit, distanceFilterOf, finished, idIn, pageOf, recordFilterOf, withCar } from './visit.js';

/** Without its points, a drive's extremes of power and its inside temperature are unknown. */
function driveOf(format: Format, drive: Drive, points: DriveDetail[] = []): object {
  const { distance_m, start_range_m, end_range_m, energy_used_wh } = drive;
  const duration = durationOf(drive.duration_s);
  const isPrecise = duration.duration_min > 1 && (distance_m ?? 0) > 1000;
  const usedWh = energy_used_wh !== null && energy_used_wh > 0 ? energy_used_wh : null;
  const rangeLost = start_range_m === null || end_range_m === null ? 0 : start_range_m - end_range_m;
  const range = {
    start_range: format.length(start_range_m),
    end_range: format.length(end_range_m),
    range_diff: format.length(Math.max(0, rangeLost)),
  };
  // A drive whose start nobody saw has more distance than time, and so no average.
  const average = drive.avg_speed_mps === null ? null : ratio(distance_m, duration.duration_min * 60);
  const powers = points.flatMap(({ power_w }) => power_w ?? []).sort((a, b) => a - b);
  const inside = points.flatMap(({ inside_temp_c }) => inside_temp_c ?? []);
  return {
    drive_id: drive.id,
    start_date: format.time(drive.started_at),
    end_date: format.time(drive.ended_at),
    start_address: drive.start_place ?? '',
    end_address: drive.end_place ?? '',
    odometer_details: {
      odometer_start: format.length(drive.start_odometer_m),
      odometer_end: format.length(drive.end_odometer_m),
      odometer_distance: format.length(distance_m),
    },
    ...duration,
    speed_max: format.wholeSpeed(drive.max_speed_mps),
    speed_avg: format.speed(average),
    power_max: whole(kilo(powers.at(-1) ?? null)),
    power_min: whole(kilo(powers[0] ?? null)),
    battery_details: {
      start_usable_battery_level: whole(drive.start_battery_level),
      start_battery_level: whole(drive.start_battery_level),
      end_usable_battery_level: whole(drive.end_battery_level),
      end_battery_level: whole(drive.end_battery_level),
      reduced_range: false,
      is_sufficiently_precise: isPrecise,
    },
    range_ideal: range,
    range_rated: range,
    outside_temp_avg: orNull(drive.outside_temp_avg_c, format.temperature),
    inside_temp_avg: orNull(ratio(sum(inside, Number), inside.length), format.temperature),
    energy_consumed_net: orNull(usedWh, (wh) => decimal(kilo(wh))),
    consumption_net: isPrecise ? orNull(ratio(usedWh, format.length(distance_m)), decimal) : null,
  };
}

function detailOf(format: Format, point: DriveDetail, index: number): object {
  return {
    detail_id: index + 1,
    date: format.time(point.timestamp),
    latitude: point.latitude,
    longitude: point.longitude,
    speed: format.wholeSpeed(point.speed_mps),
    power: whole(kilo(point.power_w)),
    odometer: format.length(point.odometer_m),
    battery_level: whole(point.battery_level),
    usable_battery_level: orNull(point.usable_battery_level, whole),
    elevation: orNull(point.elevation_m, whole),
    climate_info: {
      inside_temp: orNull(point.inside_temp_c, format.temperature),
      outside_temp: orNull(point.outside_temp_c, format.temperature),
      is_climate_on: point.is_climate_on,
      fan_status: orNull(point.fan_status, whole),
      driver_temp_setting: orNull(point.driver_temp_setting_c, format.temperature),
      passenger_temp_setting: orNull(point.passenger_temp_setting_c, format.temperature),
      is_rear_defroster_on: point.is_rear_defroster_on,
      is_front_defroster_on: point.is_front_defroster_on,
    },
    battery_info: {
      est_battery_range: orNull(point.est_range_m, format.length),
      ideal_battery_range: orNull(point.ideal_range_m, format.length),
      rated_battery_range: orNull(point.rated_range_m, format.length),
      battery_heater: point.battery_heater_on,
      battery_heater_on: point.battery_heater_on,
      battery_heater_no_power: point.not_enough_power_to_heat,
    },
  };
}

export async function listDrives(visit: CarVisit): Promise<object> {
  const filter = { ...recordFilterOf(visit), ...distanceFilterOf(visit) };
  const drives = await visit.calls.rows('drives.list', filter, pageOf(visit));
  return withCar(visit, { drives: listOrNull(drives.map((drive) => driveOf(visit.format, drive))) });
}

export async function getDrive(visit: CarVisit): Promise<object> {
  const { calls, format, params } = visit;
  const drive_id = idIn(params.id);
  const drive = finished(visit, drive_id ? await calls.find('drives.get', { drive_id }) : null);
  const points = await calls.call('drives.details', { drive_id });
  const drive_details = listOrNull(points.map((point, index) => detailOf(format, point, index)));
  return withCar(visit, { drive: { ...driveOf(format, drive, points), drive_details } });
}

import {
  type ActiveRoute,
  isFastCharging,
  type StatusInput,
  type StatusValues,
  signalsFrom,
  statusValues,
} from '../../domain/teslamate/index.js';
import { UNIT_CHOICES } from '../../domain/units.js';
import { phasesOf } from './charges.js';
import { type Format, whole } from './format.js';
import { type CarVisit, carOf } from './visit.js';

type NamesOf<Type> = {
  [Name in keyof StatusValues]: StatusValues[Name] extends Type | null ? Name : never;
}[keyof StatusValues];

type Picker<Type> = (...names: NamesOf<Type>[]) => object;

interface Pickers {
  pick<Type>(write: (value: Type | null) => unknown): Picker<Type>;
  flags: Picker<boolean>;
  texts: Picker<string>;
  integers: Picker<number>;
  numbers: Picker<number>;
}

/** Values that keep their topics' names. Nothing in a status is null. */
function pickers(values: StatusValues): Pickers {
  const pick: Pickers['pick'] =
    <Type>(write: (value: Type | null) => unknown): Picker<Type> =>
    (...names) =>
      Object.fromEntries(names.map((name) => [name, write(values[name] as Type | null)]));
  return {
    pick,
    flags: pick<boolean>((value) => value ?? false),
    texts: pick<string>((value) => value ?? ''),
    integers: pick<number>(whole),
    numbers: pick<number>((value) => value ?? 0),
  };
}

export function detailsAndExterior(values: StatusValues): { car_details: object; car_exterior: object } {
  const { texts } = pickers(values);
  return {
    car_details: texts('model', 'trim_badging'),
    car_exterior: texts('exterior_color', 'spoiler_type', 'wheel_type'),
  };
}

function drivingOf(format: Format, values: StatusValues): object {
  const { texts, integers } = pickers(values);
  const route = 'location' in (values.active_route ?? {}) ? (values.active_route as ActiveRoute) : null;
  const location = route?.location ?? { latitude: 0, longitude: 0 };
  return {
    active_route: {
      destination: route?.destination ?? '',
      energy_at_arrival: whole(route?.energy_at_arrival ?? null),
      distance_to_arrival: format.length(UNIT_CHOICES.distance_unit.mi.toSi(route?.miles_to_arrival ?? 0)),
      minutes_to_arrival: route?.minutes_to_arrival ?? 0,
      traffic_minutes_delay: route?.traffic_minutes_delay ?? 0,
      location,
    },
    active_route_destination: route?.destination ?? '',
    active_route_latitude: location.latitude,
    active_route_longitude: location.longitude,
    ...texts('shift_state'),
    ...integers('power', 'heading', 'elevation'),
    speed: format.wholeSpeed((values.speed ?? 0) / 3.6),
  };
}

function chargingOf(format: Format, values: StatusValues, isDc: boolean): object {
  const { flags, integers, numbers } = pickers(values);
  const isCharging = values.charging_state === 'Charging' || values.state === 'charging';
  return {
    ...flags('plugged_in', 'charge_port_door_open'),
    charging_state: values.charging_state?.toLowerCase() ?? '',
    ...numbers('charge_energy_added', 'time_to_full_charge'),
    // MateDroid refuses a fraction in the current and the power, although TeslaMateApi may send one.
    ...integers('charger_actual_current', 'charger_power', 'charger_voltage', 'charge_limit_soc'),
    ...integers('charge_current_request', 'charge_current_request_max'),
    charger_phases: isCharging ? phasesOf(values.charger_phases, isDc) : whole(values.charger_phases),
    scheduled_charging_start_time: format.time(values.scheduled_charging_start_time),
  };
}

function statusOf(format: Format, input: StatusInput): object {
  const values = statusValues(input);
  const { pick, flags, texts, integers, numbers } = pickers(values);
  const kilometres = (km: number | null): number => format.length((km ?? 0) * 1000);
  const pressures = pick<number>((bar) => format.pressure((bar ?? 0) * 100_000));
  const location = numbers('latitude', 'longitude');
  return {
    ...texts('display_name'),
    // The apps know no state for a car that was never heard from.
    state: values.state ?? 'offline',
    state_since: format.time(values.since),
    odometer: kilometres(values.odometer),
    car_status: {
      ...flags('healthy', 'locked', 'sentry_mode', 'windows_open', 'is_user_present'),
      ...flags('doors_open', 'trunk_open', 'frunk_open'),
      ...flags('driver_front_door_open', 'driver_rear_door_open'),
      ...flags('passenger_front_door_open', 'passenger_rear_door_open'),
      ...integers('center_display_state'),
    },
    ...detailsAndExterior(values),
    car_geodata: { ...texts('geofence'), location, ...location },
    car_versions: { ...texts('version', 'update_version'), ...flags('update_available') },
    driving_details: drivingOf(format, values),
    climate_details: {
      ...flags('is_climate_on', 'is_preconditioning'),
      ...pick<number>(format.temperature)('inside_temp', 'outside_temp'),
      ...texts('climate_keeper_mode'),
    },
    battery_details: {
      est_battery_range: kilometres(values.est_battery_range_km),
      rated_battery_range: kilometres(values.rated_battery_range_km),
      ideal_battery_range: kilometres(values.ideal_battery_range_km),
      ...integers('battery_level', 'usable_battery_level'),
    },
    charging_details: chargingOf(format, values, isFastCharging(input)),
    tpms_details: {
      ...pressures('tpms_pressure_fl', 'tpms_pressure_fr', 'tpms_pressure_rl', 'tpms_pressure_rr'),
      ...flags('tpms_soft_warning_fl', 'tpms_soft_warning_fr'),
      ...flags('tpms_soft_warning_rl', 'tpms_soft_warning_rr'),
    },
  };
}

/** The car and its live state, as `statusValues` takes them. */
export async function liveInput({ calls, format, vehicle }: CarVisit): Promise<StatusInput> {
  const live = await calls.call('signals.live', { vehicle_id: vehicle.id });
  return { vehicle, signals: signalsFrom(live.signals), geofence: null, since: null, timezone: format.zone };
}

export async function getStatus(visit: CarVisit): Promise<object> {
  const { calls, format, vehicle } = visit;
  const [live, { geofence }, state] = await Promise.all([
    liveInput(visit),
    calls.call('locations.ofVehicle', { vehicle_id: vehicle.id }),
    calls.call('states.latest', { vehicle_id: vehicle.id }),
  ]);
  return {
    car: carOf(vehicle),
    status: statusOf(format, { ...live, geofence, since: state?.started_at ?? null }),
    units: { ...format.units, unit_of_pressure: format.unitOfPressure },
  };
}

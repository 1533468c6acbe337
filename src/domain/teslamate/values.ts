import { asCoordinates, heldIn } from '../signals/readings.js';
import type { Json } from '../signals/types.js';
import { chargerPower, flow, hoursToFull, pluggedIn } from './charger.js';
import { type ActiveRoute, activeRoute, elevation, power, speed } from './driving.js';
import type { StatusInput as Car } from './input.js';
import {
  anyMember,
  anyOtherThan,
  flag,
  number,
  type Reader,
  round,
  sentAt,
  text,
  whileAwake,
} from './readers.js';
import { scheduledStart } from './scheduled-start.js';

/** The stream's names, at the numbers that a poll gives. */
const DISPLAY_STATES = 'Off Dim Accessory On Driving Charging Lock Sentry Dog Entertainment'.split(' ');

function displayState(car: Car): number | null {
  const state = text('CenterDisplay')(car) ?? '';
  if (/^\d+$/.test(state)) return Number(state);
  return DISPLAY_STATES.includes(state) ? DISPLAY_STATES.indexOf(state) : null;
}

function keeperMode(car: Car): string | null {
  const mode = text('ClimateKeeperMode')(car);
  return mode === 'Party' ? 'camp' : (mode?.toLowerCase() ?? null);
}

function updateAvailable(car: Car): boolean | null {
  const offered = text('SoftwareUpdateVersion')(car)?.trim();
  if (offered === undefined) return null;
  return offered !== '' && offered.split(' ')[0] !== car.vehicle.software_version?.split(' ')[0];
}

/** A poll has a flag of its own, and the stream says it in the climate's state. The later word counts. */
function isPreconditioning(car: Car): boolean | null {
  const climate = text('HvacPower')(car);
  const polled =
    sentAt(car, 'Preconditioning') >= sentAt(car, 'HvacPower') ? flag('Preconditioning')(car) : null;
  return polled ?? (climate === null ? null : climate === 'Precondition');
}

/** TeslaMate's topic names, and how each is read in its units. */
const VALUES = {
  display_name: ({ vehicle }) => vehicle.display_name,
  state: ({ vehicle }) => (vehicle.state === 'parked' ? 'online' : vehicle.state),
  since: ({ since }) => since,
  healthy: ({ vehicle }) => vehicle.healthy,
  version: ({ vehicle }) => vehicle.software_version?.split(' ')[0] ?? null,
  update_available: updateAvailable,
  update_version: (car) => text('SoftwareUpdateVersion')(car)?.trim().split(' ')[0] ?? null,
  download_perc: number('SoftwareUpdateDownloadPercentComplete'),
  install_perc: number('SoftwareUpdateInstallationPercentComplete'),
  model: ({ vehicle }) => vehicle.model?.replace(/^Model /, '') ?? null,
  trim_badging: ({ vehicle }) => vehicle.trim_badging,
  exterior_color: ({ vehicle }) => vehicle.exterior_color,
  wheel_type: ({ vehicle }) => vehicle.wheel_type,
  spoiler_type: text('SpoilerType'),
  geofence: ({ geofence, vehicle }) => geofence ?? (vehicle.latitude === null ? null : ''),
  location: (car) => asCoordinates(heldIn(car.signals, 'Location')),
  latitude: ({ vehicle }) => vehicle.latitude,
  longitude: ({ vehicle }) => vehicle.longitude,
  shift_state: text('Gear'),
  power: whileAwake(power, 0),
  speed,
  heading: number('GpsHeading'),
  elevation,
  odometer: number('Odometer', 1000, 2),
  locked: flag('Locked'),
  sentry_mode: anyOtherThan('Off', 'SentryMode'),
  service_mode: flag('ServiceMode'),
  windows_open: anyOtherThan('Closed', 'FdWindow', 'FpWindow', 'RdWindow', 'RpWindow'),
  driver_front_window_open: anyOtherThan('Closed', 'FdWindow'),
  driver_rear_window_open: anyOtherThan('Closed', 'RdWindow'),
  passenger_front_window_open: anyOtherThan('Closed', 'FpWindow'),
  passenger_rear_window_open: anyOtherThan('Closed', 'RpWindow'),
  sun_roof_installed: anyOtherThan('NotInstalled', 'SunroofInstalled'),
  sun_roof_state: text('SunroofState'),
  sun_roof_percent_open: number('SunroofOpenPercent'),
  doors_open: anyMember('DoorState', 'DriverFront', 'DriverRear', 'PassengerFront', 'PassengerRear'),
  driver_front_door_open: anyMember('DoorState', 'DriverFront'),
  driver_rear_door_open: anyMember('DoorState', 'DriverRear'),
  passenger_front_door_open: anyMember('DoorState', 'PassengerFront'),
  passenger_rear_door_open: anyMember('DoorState', 'PassengerRear'),
  trunk_open: anyMember('DoorState', 'TrunkRear'),
  frunk_open: anyMember('DoorState', 'TrunkFront'),
  is_user_present: whileAwake(flag('DriverSeatOccupied'), false),
  center_display_state: whileAwake(displayState, 0),
  climate_keeper_mode: keeperMode,
  is_climate_on: whileAwake(anyOtherThan('Off', 'HvacPower'), false),
  is_preconditioning: whileAwake(isPreconditioning, false),
  inside_temp: number('InsideTemp', 1, 1),
  outside_temp: number('OutsideTemp', 1, 1),
  battery_level: ({ vehicle }) => round(vehicle.battery_level),
  usable_battery_level: (car) => number('Soc')(car) ?? round(car.vehicle.battery_level),
  est_battery_range_km: number('EstBatteryRange', 1000, 2),
  rated_battery_range_km: number('RatedRange', 1000, 2),
  ideal_battery_range_km: number('IdealBatteryRange', 1000, 2),
  plugged_in: pluggedIn,
  charging_state: text('DetailedChargeState'),
  charge_energy_added: number('DCChargingEnergyIn', 1000, 2),
  charge_limit_soc: number('ChargeLimitSoc'),
  // A car withdraws this just before it sleeps.
  charge_port_door_open: (car) => flag('ChargePortDoorOpen')(car) ?? (pluggedIn(car) || null),
  charger_actual_current: flow('ChargeAmps'),
  charger_phases: number('ChargerPhases'),
  charger_power: chargerPower,
  charger_voltage: number('ChargerVoltage'),
  charge_current_request: number('ChargeCurrentRequest'),
  charge_current_request_max: number('ChargeCurrentRequestMax'),
  scheduled_charging_start_time: scheduledStart,
  time_to_full_charge: hoursToFull,
  tpms_pressure_fl: number('TpmsPressureFl', 100_000, 3),
  tpms_pressure_fr: number('TpmsPressureFr', 100_000, 3),
  tpms_pressure_rl: number('TpmsPressureRl', 100_000, 3),
  tpms_pressure_rr: number('TpmsPressureRr', 100_000, 3),
  tpms_soft_warning_fl: anyMember('TpmsSoftWarnings', 'FrontLeft'),
  tpms_soft_warning_fr: anyMember('TpmsSoftWarnings', 'FrontRight'),
  tpms_soft_warning_rl: anyMember('TpmsSoftWarnings', 'RearLeft'),
  tpms_soft_warning_rr: anyMember('TpmsSoftWarnings', 'RearRight'),
  active_route: (car): ActiveRoute | { error: string } =>
    activeRoute(car) ?? { error: 'No active route available' },
  active_route_destination: (car) => activeRoute(car)?.destination ?? null,
  active_route_latitude: (car) => activeRoute(car)?.location.latitude ?? null,
  active_route_longitude: (car) => activeRoute(car)?.location.longitude ?? null,
} satisfies Record<string, Reader>;

export type ValueName = keyof typeof VALUES;
export type StatusValues = { [Name in ValueName]: ReturnType<(typeof VALUES)[Name]> };

export const VALUE_NAMES = Object.keys(VALUES) as ValueName[];

/** A car's values under TeslaMate's names and in its units. Null is unknown. */
export function statusValues(car: Car): StatusValues {
  return Object.fromEntries(VALUE_NAMES.map((name) => [name, VALUES[name](car)])) as StatusValues;
}

/** A value as it stands in an MQTT message. */
export function payloadOf(value: Json): string {
  if (value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

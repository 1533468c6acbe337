import { isObject } from '../signals/index.js';
import { asBoolean, asCoordinates, asNumber, asText, heldIn } from '../signals/readings.js';
import type { Coordinates, FieldName, Json } from '../signals/types.js';
import type { StatusInput as Car } from './input.js';

/** Gives null for what is unknown. */
type Reader<Value = Json> = (car: Car) => Value | null;

export type ActiveRoute = {
  destination: string | null;
  energy_at_arrival: number | null;
  miles_to_arrival: number | null;
  minutes_to_arrival: number | null;
  traffic_minutes_delay: number | null;
  location: Coordinates;
  error: null;
};

const MILE = 1609.344;

const round = (value: number | null, decimals: number): number | null =>
  value === null ? null : Number(value.toFixed(decimals));

/** `unit` is the size of the published unit in SI. */
function number(field: FieldName, unit = 1, decimals = 0): Reader<number> {
  return (car) => {
    const value = asNumber(heldIn(car.signals, field));
    return value === null ? null : round(value / unit, decimals);
  };
}

function text(field: FieldName): Reader<string> {
  return (car) => asText(heldIn(car.signals, field));
}

function flag(field: FieldName): Reader<boolean> {
  return (car) => asBoolean(heldIn(car.signals, field));
}

function anyOtherThan(resting: string, ...fields: FieldName[]): Reader<boolean> {
  return (car) => {
    const known = fields.map((field) => asText(heldIn(car.signals, field))).filter((value) => value !== null);
    return known.length > 0 ? known.some((value) => value !== resting) : null;
  };
}

function anyMember(field: FieldName, ...members: string[]): Reader<boolean> {
  return (car) => {
    const flags = heldIn(car.signals, field);
    return isObject(flags) ? members.some((member) => flags[member] === true) : null;
  };
}

function among(field: FieldName, ...values: string[]): Reader<boolean> {
  return (car) => {
    const value = asText(heldIn(car.signals, field));
    return value === null ? null : values.includes(value);
  };
}

function power(car: Car): number | null {
  const watts = asNumber(heldIn(car.signals, 'Power'));
  if (watts !== null) return round(watts / 1000, 0);
  const [volts, amps] = [
    asNumber(heldIn(car.signals, 'PackVoltage')),
    asNumber(heldIn(car.signals, 'PackCurrent')),
  ];
  // The pack's current is negative while it discharges.
  return volts === null || amps === null ? null : round((-volts * amps) / 1000, 0);
}

function chargerPower(car: Car): number | null {
  const [ac, dc] = [
    asNumber(heldIn(car.signals, 'ACChargingPower')),
    asNumber(heldIn(car.signals, 'DCChargingPower')),
  ];
  return ac === null && dc === null ? null : round((ac || dc || 0) / 1000, 0);
}

function updateAvailable(car: Car): boolean | null {
  const offered = asText(heldIn(car.signals, 'SoftwareUpdateVersion'))?.trim();
  if (offered === undefined) return null;
  return offered !== '' && offered.split(' ')[0] !== car.vehicle.software_version?.split(' ')[0];
}

function activeRoute(car: Car): ActiveRoute | { error: string } {
  const location = asCoordinates(heldIn(car.signals, 'DestinationLocation'));
  if (!location) return { error: 'No active route available' };
  return {
    destination: text('DestinationName')(car),
    energy_at_arrival: number('ExpectedEnergyPercentAtTripArrival')(car),
    miles_to_arrival: number('MilesToArrival', MILE, 6)(car),
    minutes_to_arrival: number('MinutesToArrival', 60, 6)(car),
    traffic_minutes_delay: number('RouteTrafficMinutesDelay', 60, 1)(car),
    location,
    error: null,
  };
}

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

/** TeslaMate's topic names, and how each is read in its units. */
const VALUES = {
  display_name: ({ vehicle }) => vehicle.display_name,
  state: ({ vehicle }) => (vehicle.state === 'parked' ? 'online' : vehicle.state),
  since: ({ since }) => since,
  healthy: ({ vehicle }) => vehicle.healthy,
  version: ({ vehicle }) => vehicle.software_version?.split(' ')[0] ?? null,
  update_available: updateAvailable,
  update_version: (car) => asText(heldIn(car.signals, 'SoftwareUpdateVersion'))?.trim().split(' ')[0] ?? null,
  model: ({ vehicle }) => vehicle.model?.replace(/^Model /, '') ?? null,
  trim_badging: ({ vehicle }) => vehicle.trim_badging,
  exterior_color: ({ vehicle }) => vehicle.exterior_color,
  wheel_type: ({ vehicle }) => vehicle.wheel_type,
  geofence: ({ geofence, vehicle }) => geofence ?? (vehicle.latitude === null ? null : ''),
  location: (car) => asCoordinates(heldIn(car.signals, 'Location')),
  latitude: ({ vehicle }) => vehicle.latitude,
  longitude: ({ vehicle }) => vehicle.longitude,
  shift_state: text('Gear'),
  power,
  speed: number('VehicleSpeed', 1 / 3.6),
  heading: number('GpsHeading'),
  elevation: number('Elevation'),
  odometer: number('Odometer', 1000, 2),
  locked: flag('Locked'),
  sentry_mode: anyOtherThan('Off', 'SentryMode'),
  windows_open: anyOtherThan('Closed', 'FdWindow', 'FpWindow', 'RdWindow', 'RpWindow'),
  doors_open: anyMember('DoorState', 'DriverFront', 'DriverRear', 'PassengerFront', 'PassengerRear'),
  driver_front_door_open: anyMember('DoorState', 'DriverFront'),
  driver_rear_door_open: anyMember('DoorState', 'DriverRear'),
  passenger_front_door_open: anyMember('DoorState', 'PassengerFront'),
  passenger_rear_door_open: anyMember('DoorState', 'PassengerRear'),
  trunk_open: anyMember('DoorState', 'TrunkRear'),
  frunk_open: anyMember('DoorState', 'TrunkFront'),
  is_user_present: flag('DriverSeatOccupied'),
  center_display_state: displayState,
  climate_keeper_mode: keeperMode,
  is_climate_on: anyOtherThan('Off', 'HvacPower'),
  is_preconditioning: among('HvacPower', 'Precondition'),
  inside_temp: number('InsideTemp', 1, 1),
  outside_temp: number('OutsideTemp', 1, 1),
  battery_level: ({ vehicle }) => round(vehicle.battery_level, 0),
  usable_battery_level: number('Soc'),
  est_battery_range_km: number('EstBatteryRange', 1000, 2),
  rated_battery_range_km: number('RatedRange', 1000, 2),
  ideal_battery_range_km: number('IdealBatteryRange', 1000, 2),
  plugged_in: anyOtherThan('Disconnected', 'DetailedChargeState'),
  charging_state: text('DetailedChargeState'),
  charge_energy_added: number('DCChargingEnergyIn', 1000, 2),
  charge_limit_soc: number('ChargeLimitSoc'),
  charge_port_door_open: flag('ChargePortDoorOpen'),
  charger_actual_current: number('ChargeAmps'),
  charger_phases: number('ChargerPhases'),
  charger_power: chargerPower,
  charger_voltage: number('ChargerVoltage'),
  charge_current_request: number('ChargeCurrentRequest'),
  charge_current_request_max: number('ChargeCurrentRequestMax'),
  scheduled_charging_start_time: text('ScheduledChargingStartTime'),
  time_to_full_charge: number('TimeToFullCharge', 3600, 2),
  tpms_pressure_fl: number('TpmsPressureFl', 100_000, 3),
  tpms_pressure_fr: number('TpmsPressureFr', 100_000, 3),
  tpms_pressure_rl: number('TpmsPressureRl', 100_000, 3),
  tpms_pressure_rr: number('TpmsPressureRr', 100_000, 3),
  tpms_soft_warning_fl: anyMember('TpmsSoftWarnings', 'FrontLeft'),
  tpms_soft_warning_fr: anyMember('TpmsSoftWarnings', 'FrontRight'),
  tpms_soft_warning_rl: anyMember('TpmsSoftWarnings', 'RearLeft'),
  tpms_soft_warning_rr: anyMember('TpmsSoftWarnings', 'RearRight'),
  active_route: activeRoute,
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

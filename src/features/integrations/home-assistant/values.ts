import { isObject } from '../../../domain/signals/index.js';
import { asCoordinates, asNumber, asText } from '../../../domain/signals/readings.js';
import type { FieldName, Json } from '../../../domain/signals/types.js';
import type { Vehicle } from '../../vehicles/index.js';

export interface Car {
  vehicle: Vehicle;
  signal(field: FieldName): Json | undefined;
  geofence: string | null;
  since: string | null;
}

/** Gives null for what is unknown. */
type Reader = (car: Car) => Json;

const MILE = 1609.344;

const round = (value: number | null, decimals: number): number | null =>
  value === null ? null : Number(value.toFixed(decimals));

/** `unit` is the size of the published unit in SI. */
function number(field: FieldName, unit = 1, decimals = 0): Reader {
  return (car) => {
    const value = asNumber(car.signal(field));
    return value === null ? null : round(value / unit, decimals);
  };
}

function text(field: FieldName): Reader {
  return (car) => asText(car.signal(field));
}

function flag(field: FieldName): Reader {
  return (car) => car.signal(field) ?? null;
}

function anyOtherThan(resting: string, ...fields: FieldName[]): Reader {
  return (car) => {
    const known = fields.map((field) => asText(car.signal(field))).filter((value) => value !== null);
    return known.length > 0 ? known.some((value) => value !== resting) : null;
  };
}

function anyMember(field: FieldName, ...members: string[]): Reader {
  return (car) => {
    const flags = car.signal(field);
    return isObject(flags) ? members.some((member) => flags[member] === true) : null;
  };
}

function among(field: FieldName, ...values: string[]): Reader {
  return (car) => {
    const value = asText(car.signal(field));
    return value === null ? null : values.includes(value);
  };
}

function power(car: Car): Json {
  const watts = asNumber(car.signal('Power'));
  if (watts !== null) return round(watts / 1000, 0);
  const [volts, amps] = [asNumber(car.signal('PackVoltage')), asNumber(car.signal('PackCurrent'))];
  // The pack's current is negative while it discharges.
  return volts === null || amps === null ? null : round((-volts * amps) / 1000, 0);
}

function chargerPower(car: Car): Json {
  const [ac, dc] = [asNumber(car.signal('ACChargingPower')), asNumber(car.signal('DCChargingPower'))];
  return ac === null && dc === null ? null : round((ac || dc || 0) / 1000, 0);
}

function updateAvailable(car: Car): Json {
  const offered = asText(car.signal('SoftwareUpdateVersion'))?.trim();
  if (offered === undefined) return null;
  return offered !== '' && offered.split(' ')[0] !== car.vehicle.software_version?.split(' ')[0];
}

function activeRoute(car: Car): Json {
  const location = asCoordinates(car.signal('DestinationLocation'));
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

/** TeslaMate's topic names, and how each is read in its units. */
export const VALUES = {
  display_name: ({ vehicle }) => vehicle.display_name,
  state: ({ vehicle }) => (vehicle.state === 'parked' ? 'online' : vehicle.state),
  since: ({ since }) => since,
  healthy: ({ vehicle }) => vehicle.healthy,
  version: ({ vehicle }) => vehicle.software_version?.split(' ')[0] ?? null,
  update_available: updateAvailable,
  update_version: (car) => asText(car.signal('SoftwareUpdateVersion'))?.trim().split(' ')[0] ?? null,
  model: ({ vehicle }) => vehicle.model?.replace(/^Model /, '') ?? null,
  trim_badging: ({ vehicle }) => vehicle.trim_badging,
  geofence: ({ geofence, vehicle }) => geofence ?? (vehicle.latitude === null ? null : ''),
  location: (car) => asCoordinates(car.signal('Location')),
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
  trunk_open: anyMember('DoorState', 'TrunkRear'),
  frunk_open: anyMember('DoorState', 'TrunkFront'),
  is_user_present: flag('DriverSeatOccupied'),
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

export function payloadOf(car: Car, name: ValueName): string | null {
  const value: Json = VALUES[name](car);
  if (value === null) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

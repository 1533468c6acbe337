import { FIELDS, type FieldRow } from '../../domain/signals/fields.js';
import { MILLISECOND, SECOND } from '../../domain/time.js';
import { DOORS_SHUT, type Door, isClimateOn, isOpen, isSentryOn, WARNING_KEYS } from './cabin.js';
import { MODELS } from './models.js';
import { scheduleSections } from './schedules.js';
import { type CarState, numberOf, round, type Value } from './state.js';

type Section = Record<string, unknown>;

const SECTIONS = [
  'charge_state',
  'climate_state',
  'drive_state',
  'vehicle_state',
  'vehicle_config',
  'gui_settings',
];
const ROWS = Object.values(FIELDS).flatMap((group) => Object.entries<FieldRow>(group));
const NEEDS_LOCATION = [
  'latitude',
  'longitude',
  'heading',
  'gps_as_of',
  'active_route_latitude',
  'active_route_longitude',
  'active_route_destination',
];
const ENUM_PREFIX =
  /^(DetailedChargeState|ChargePortLatch|ChargePort|CableType|FastCharger|ScheduledChargingMode|CabinOverheatProtectionModeState|ClimateOverheatProtectionTempLimit|HvacAutoModeState|MediaStatus)/;

function put(data: Section, path: string, value: unknown): void {
  const keys = path.split('.');
  const last = keys.pop() ?? '';
  let section = data;
  for (const key of keys) {
    section[key] ??= {};
    section = section[key] as Section;
  }
  section[last] = value;
}

function polledValues(field: string, value: Value, car: CarState): unknown[] {
  if (field === 'DoorState') return Object.keys(DOORS_SHUT).map((door) => Number(isOpen(car, door as Door)));
  if (field.endsWith('Warnings')) return WARNING_KEYS.map((tire) => tire in Object(value));
  if (typeof value === 'object') return value ? [value.latitude, value.longitude] : [null, null];
  if (field.endsWith('Window')) return [Number(value !== 'WindowStateClosed')];
  return [typeof value === 'string' && field !== 'VehicleName' ? value.replace(ENUM_PREFIX, '') : value];
}

/** Where a poll spells or rounds a reading otherwise than the stream, or has one that the stream lacks. */
function polledOnly(car: CarState): Section {
  const { values, trip, update } = car;
  const number = (field: string): number => numberOf(car, field);
  const keeper = String(values.ClimateKeeperMode).replace('ClimateKeeperModeState', '').toLowerCase();
  return {
    'drive_state.shift_state': trip ? 'D' : null,
    'drive_state.speed': trip ? round(number('VehicleSpeed')) : null,
    'drive_state.power': round(car.drawKw),
    'drive_state.gps_as_of': Math.floor(car.now / SECOND),
    'charge_state.battery_level': round(number('BatteryLevel')),
    'charge_state.usable_battery_level': round(number('Soc')),
    'charge_state.charger_power': round(number('ACChargingPower') + number('DCChargingPower')),
    'charge_state.charge_amps': values.ChargeCurrentRequest,
    'charge_state.charge_miles_added_rated': round(
      number('DCChargingEnergyIn') / MODELS[car.model].ratedKwhPerMile,
      1,
    ),
    'charge_state.minutes_to_full_charge': round(number('TimeToFullCharge') * 60),
    ...(!car.cable && {
      'charge_state.conn_charge_cable': '<invalid>',
      'charge_state.fast_charger_type': '<invalid>',
    }),
    'climate_state.is_climate_on': isClimateOn(car),
    'climate_state.is_preconditioning': isClimateOn(car) && !values.DriverSeatOccupied,
    'climate_state.climate_keeper_mode': keeper === 'party' ? 'camp' : keeper,
    'climate_state.defrost_mode': values.DefrostMode === 'DefrostModeStateOff' ? 0 : 2,
    'vehicle_state.sentry_mode': isSentryOn(car),
    'vehicle_state.center_display_state': trip ? 4 : 0,
    'vehicle_state.car_version': `${values.Version} 4c1e9b7a20d3`,
    'vehicle_state.software_update.status': update?.status ?? '',
    'vehicle_state.software_update.expected_duration_sec':
      number('SoftwareUpdateExpectedDurationMinutes') * 60,
    'vehicle_config.car_type': car.model,
    'vehicle_config.sun_roof_installed': null,
    'gui_settings.gui_distance_units': 'mi/hr',
    'gui_settings.gui_temperature_units': 'F',
    'gui_settings.gui_tirepressure_units': 'Psi',
    'gui_settings.gui_charge_rate_units': 'kW',
  };
}

/** The sections of `vehicle_data`. With no endpoints: all of them, but without coordinates. */
export function vehicleData(car: CarState, endpoints: readonly string[]): Record<string, Section> {
  const data: Record<string, Section> = {};
  for (const [field, [, ...paths]] of ROWS) {
    const value = car.values[field];
    if (value === undefined) continue;
    const polled = polledValues(field, value, car);
    for (const [index, path] of paths.entries()) put(data, path, polled[index]);
  }
  for (const [path, value] of Object.entries(polledOnly(car))) put(data, path, value);

  const located = endpoints.includes('location_data');
  if (!located) for (const key of NEEDS_LOCATION) delete data.drive_state?.[key];
  const wanted = SECTIONS.filter(
    (name) => endpoints.length === 0 || endpoints.includes(name) || (located && name === 'drive_state'),
  );
  for (const [name, section] of Object.entries(scheduleSections(car))) {
    data[name] = section;
    if (endpoints.includes(name)) wanted.push(name);
  }
  const timestamp = Math.floor(car.now / MILLISECOND);
  return Object.fromEntries(wanted.map((name) => [name, { ...data[name], timestamp }]));
}

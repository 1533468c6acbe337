import type { ValueName } from '../../../domain/teslamate/index.js';

export interface Entity {
  value: ValueName;
  component: 'sensor' | 'binary_sensor' | 'device_tracker';
  config: Record<string, string | undefined>;
}

function sensor(
  value: ValueName,
  name: string,
  device_class?: string,
  unit?: string,
  state_class = 'measurement',
): Entity {
  return {
    value,
    component: 'sensor',
    config: { name, device_class, ...(unit && { unit_of_measurement: unit, state_class }) },
  };
}

function binary(value: ValueName, name: string, device_class?: string, on = true): Entity {
  return {
    value,
    component: 'binary_sensor',
    config: { name, device_class, payload_on: `${on}`, payload_off: `${!on}` },
  };
}

/** What Home Assistant shows for each car. */
export const ENTITIES: readonly Entity[] = [
  { value: 'location', component: 'device_tracker', config: { name: 'Location', source_type: 'gps' } },
  sensor('state', 'State'),
  sensor('since', 'State since', 'timestamp'),
  sensor('version', 'Software version'),
  sensor('geofence', 'Geofence'),
  sensor('shift_state', 'Gear'),
  sensor('speed', 'Speed', 'speed', 'km/h'),
  sensor('power', 'Power', 'power', 'kW'),
  sensor('odometer', 'Odometer', 'distance', 'km', 'total_increasing'),
  sensor('inside_temp', 'Inside temperature', 'temperature', '°C'),
  sensor('outside_temp', 'Outside temperature', 'temperature', '°C'),
  sensor('battery_level', 'Battery', 'battery', '%'),
  sensor('rated_battery_range_km', 'Rated range', 'distance', 'km'),
  sensor('est_battery_range_km', 'Estimated range', 'distance', 'km'),
  sensor('charging_state', 'Charging state'),
  sensor('charge_energy_added', 'Energy added', 'energy', 'kWh', 'total_increasing'),
  sensor('charge_limit_soc', 'Charge limit', undefined, '%'),
  sensor('charger_power', 'Charger power', 'power', 'kW'),
  sensor('charger_voltage', 'Charger voltage', 'voltage', 'V'),
  sensor('charger_actual_current', 'Charger current', 'current', 'A'),
  sensor('time_to_full_charge', 'Time to full charge', 'duration', 'h'),
  sensor('tpms_pressure_fl', 'Tyre front left', 'pressure', 'bar'),
  sensor('tpms_pressure_fr', 'Tyre front right', 'pressure', 'bar'),
  sensor('tpms_pressure_rl', 'Tyre rear left', 'pressure', 'bar'),
  sensor('tpms_pressure_rr', 'Tyre rear right', 'pressure', 'bar'),
  // To Home Assistant, a lock that is on is unlocked.
  binary('locked', 'Lock', 'lock', false),
  binary('sentry_mode', 'Sentry Mode'),
  binary('windows_open', 'Windows', 'window'),
  binary('doors_open', 'Doors', 'door'),
  binary('trunk_open', 'Trunk', 'opening'),
  binary('frunk_open', 'Frunk', 'opening'),
  binary('is_user_present', 'Driver', 'occupancy'),
  binary('is_climate_on', 'Climate', 'running'),
  binary('plugged_in', 'Charge cable', 'plug'),
  binary('charge_port_door_open', 'Charge port', 'opening'),
  binary('update_available', 'Update', 'update'),
];

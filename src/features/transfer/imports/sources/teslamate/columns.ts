import {
  bar,
  type ColumnMap,
  either,
  flag,
  kilo,
  percent,
  plain,
  range,
  scaled,
  teslaEnum,
} from '../tables/columns.js';

const IN_BOTH: ColumnMap = {
  battery_level: ['BatteryLevel', percent],
  usable_battery_level: ['Soc', percent],
  rated_battery_range_km: range('RatedRange'),
  ideal_battery_range_km: range('IdealBatteryRange'),
  outside_temp: ['OutsideTemp', plain],
  battery_heater_on: ['BatteryHeaterOn', flag],
};

export const POSITION_COLUMNS: ColumnMap = {
  ...IN_BOTH,
  speed: ['VehicleSpeed', scaled(1 / 3.6, 1e4)],
  power: ['Power', kilo],
  odometer: ['Odometer', kilo],
  elevation: ['Elevation', plain],
  est_battery_range_km: range('EstBatteryRange'),
  inside_temp: ['InsideTemp', plain],
  fan_status: ['HvacFanStatus', plain],
  driver_temp_setting: ['HvacLeftTemperatureRequest', plain],
  passenger_temp_setting: ['HvacRightTemperatureRequest', plain],
  is_climate_on: ['HvacPower', either('On', 'Off')],
  is_rear_defroster_on: ['RearDefrostEnabled', flag],
  tpms_pressure_fl: ['TpmsPressureFl', bar],
  tpms_pressure_fr: ['TpmsPressureFr', bar],
  tpms_pressure_rl: ['TpmsPressureRl', bar],
  tpms_pressure_rr: ['TpmsPressureRr', bar],
};

export const CHARGE_COLUMNS: ColumnMap = {
  ...IN_BOTH,
  charge_energy_added: ['DCChargingEnergyIn', kilo],
  charger_voltage: ['ChargerVoltage', plain],
  charger_actual_current: ['ChargeAmps', plain],
  charger_phases: ['ChargerPhases', plain],
  fast_charger_present: ['FastChargerPresent', flag],
  not_enough_power_to_heat: ['NotEnoughPowerToHeat', flag],
  conn_charge_cable: teslaEnum('ChargingCableType'),
  fast_charger_type: teslaEnum('FastChargerType'),
};

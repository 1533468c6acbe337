import {
  decodeValue,
  type FieldName,
  isRangePlaceholder,
  Refusal,
  type SignalValue,
} from '../../../../../domain/signals/index.js';
import { badValue, toNumber } from './row.js';

type Convert = (column: string, text: string) => SignalValue;

/** The signal that each column becomes. */
export type ColumnMap = Record<string, [field: FieldName, convert: Convert]>;

/** To SI, without the noise of binary fractions. The limit is in TeslaMate's unit, and far beyond any car. */
function scaled(factor: number, limit: number): Convert {
  return (column, text) => Math.round(toNumber(column, text, limit) * factor * 1e4) / 1e4 + 0;
}

function either(yes: SignalValue, no: SignalValue): Convert {
  return (column, text) => {
    if (text !== 't' && text !== 'f') throw badValue(column, text, 'is not t or f');
    return text === 't' ? yes : no;
  };
}

/** TeslaMate keeps these as Tesla spelled them. */
function teslaEnum(field: FieldName): [FieldName, Convert] {
  const convert: Convert = (_, text) => {
    const value = decodeValue(field, text);
    return value instanceof Refusal ? null : value;
  };
  return [field, convert];
}

const plain = scaled(1, 1e5);
const percent = scaled(1, 150);
const kilo = scaled(1000, 1e7);
const bar = scaled(100_000, 1e3);
const flag = either(true, false);

function range(field: FieldName): [FieldName, Convert] {
  const convert: Convert = (column, text) => {
    const metres = kilo(column, text);
    return isRangePlaceholder(field, Number(metres)) ? null : metres;
  };
  return [field, convert];
}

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

export interface MappedColumn {
  place: number;
  column: string;
  field: string;
  convert: Convert;
}

/** Looks the names up once, so that each row costs only its values. */
export function mapColumns(columns: string[], map: ColumnMap): MappedColumn[] {
  return Object.entries(map)
    .map(([column, [field, convert]]) => ({ place: columns.indexOf(column), column, field, convert }))
    .filter(({ place }) => place >= 0);
}

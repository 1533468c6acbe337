import {
  decodeValue,
  type FieldName,
  Refusal,
  type SignalValue,
} from '../../../../../domain/signals/index.js';
import type { CsvRow } from '../../../../../signals/files/index.js';
import { numberIn, quoted, textIn, typed } from '../cells.js';
import { findColumn, type Quantity, toCarsUnit } from './columns.js';

/** A row's values in SI. An empty cell is left out. */
export type Readings = Partial<Record<FieldName, SignalValue>>;

/** By column, its signal and what it holds. A plain number has only one unit. */
const COLUMNS: Record<string, [FieldName, Quantity | 'number' | 'flag' | 'name']> = {
  shift_state: ['Gear', 'name'],
  odometer: ['Odometer', 'distance'],
  speed: ['VehicleSpeed', 'speed'],
  charging_state: ['DetailedChargeState', 'name'],
  usable_battery_level: ['Soc', 'number'],
  battery_range: ['RatedRange', 'distance'],
  ideal_battery_range: ['IdealBatteryRange', 'distance'],
  charge_rate: ['ChargeRateMilePerHour', 'speed'],
  charger_current: ['ChargeAmps', 'number'],
  charger_phases: ['ChargerPhases', 'number'],
  // Of either kind of charger, until `Charging` has told which.
  charger_power: ['ACChargingPower', 'number'],
  charger_voltage: ['ChargerVoltage', 'number'],
  lifetime_energy_used: ['LifetimeEnergyUsed', 'number'],
  energy_remaining: ['EnergyRemaining', 'number'],
  pack_current: ['PackCurrent', 'number'],
  pack_voltage: ['PackVoltage', 'number'],
  min_battery_module_temp: ['ModuleTempMin', 'temperature'],
  max_battery_module_temp: ['ModuleTempMax', 'temperature'],
  climate_enabled: ['HvacPower', 'flag'],
  inside_temp: ['InsideTemp', 'temperature'],
  outside_temp: ['OutsideTemp', 'temperature'],
  locked: ['Locked', 'flag'],
  sentry_mode: ['SentryMode', 'flag'],
  front_left_tire_pressure: ['TpmsPressureFl', 'pressure'],
  front_right_tire_pressure: ['TpmsPressureFr', 'pressure'],
  rear_left_tire_pressure: ['TpmsPressureRl', 'pressure'],
  rear_right_tire_pressure: ['TpmsPressureRr', 'pressure'],
};
/** The history is built from these, so a row in which one is unreadable is refused. */
const VITAL = new Set<FieldName>(['Gear', 'Odometer', 'VehicleSpeed', 'DetailedChargeState', 'Soc']);
const FLAGS = new Map<unknown, boolean>([
  [0, false],
  [1, true],
]);

export function isStatesHeader(header: string[]): boolean {
  const has = (name: string): boolean => findColumn(header, name) !== undefined;
  return Boolean(findColumn(header, 'timestamp')?.unit) && Object.keys(COLUMNS).some(has);
}

/** Tessie stores single precision, which turns 61.38 into 61.379997. */
const withoutNoise = (value: number): number => Math.round(value * 1000) / 1000;

/** Undefined for a row without a fix. */
export function placeIn(row: CsvRow, prefix = ''): SignalValue | Refusal | undefined {
  const [latitude, longitude] = ['latitude', 'longitude'].map(
    (name) => numberIn(row, prefix + name) ?? textIn(row, prefix + name),
  );
  if (latitude === undefined || longitude === undefined || (!latitude && !longitude)) return undefined;
  return decodeValue('Location', { latitude, longitude });
}

/** Gives a row's readings, or why it is refused. A lesser column that is unreadable goes to `leaveOut`. */
export function readingsBy(
  header: string[],
  leaveOut: (column: string, line: number) => void,
): (row: CsvRow) => Readings | string {
  const columns = Object.entries(COLUMNS).flatMap(([name, [field, kind]]) => {
    const column = findColumn(header, name);
    if (!column) return [];
    const convert = kind === 'number' || kind === 'flag' || kind === 'name' ? null : toCarsUnit(column, kind);
    const asSent = (cell: unknown): unknown => {
      if (kind === 'flag') return FLAGS.get(cell) ?? cell;
      if (typeof cell !== 'number') return cell;
      const value = field === 'Odometer' ? cell : withoutNoise(cell);
      return convert ? convert(value) : value;
    };
    return { key: column.key, name: name.replaceAll('_', ' '), field, asSent };
  });
  return (row) => {
    const readings: Readings = {};
    for (const { key, name, field, asSent } of columns) {
      const text = textIn(row, key);
      if (text === undefined) continue;
      const value = decodeValue(field, asSent(typed(text, row.decimalComma)));
      if (!(value instanceof Refusal)) readings[field] = value;
      else if (VITAL.has(field)) return `The ${name}, ${quoted(text)}, cannot be read.`;
      else leaveOut(name, row.line);
    }
    const place = placeIn(row);
    if (place instanceof Refusal) return place.reason;
    if (place) readings.Location = place;
    return readings;
  };
}

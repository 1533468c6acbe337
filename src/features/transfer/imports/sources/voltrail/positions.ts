import type { FieldName, SignalValue } from '../../../../../domain/signals/index.js';
import { csvNumber, findCsvHeader, firstObject, unreadable } from '../../../../../signals/files/index.js';
import type { FileFormat, SourceOptions } from '../../source.js';
import {
  csvBoolean,
  csvRows,
  type Fields,
  hasAll,
  inBatches,
  jsonRows,
  type Row,
  storedSignal,
} from './rows.js';

const isHeader = hasAll(['timestamp', 'latitude', 'longitude', 'speed_mps', 'odometer_m']);

const FIELDS: Record<string, FieldName> = {
  speed_mps: 'VehicleSpeed',
  power_w: 'Power',
  heading: 'GpsHeading',
  elevation_m: 'Elevation',
  odometer_m: 'Odometer',
  ideal_range_m: 'IdealBatteryRange',
  rated_range_m: 'RatedRange',
  battery_level: 'BatteryLevel',
  inside_temp_c: 'InsideTemp',
  outside_temp_c: 'OutsideTemp',
  fan_status: 'HvacFanStatus',
};

const within = (value: unknown, limit: number): value is number =>
  typeof value === 'number' && Math.abs(value) <= limit;

function positionReader(path: string, options: SourceOptions): (row: Fields) => Row['result'] {
  const newest = new Map<string, SignalValue>();
  let unnamedCar: unknown;
  let namesCars = false;
  return (row) => {
    const { timestamp, latitude, longitude, is_climate_on } = row;
    if (!within(latitude, 90) || !within(longitude, 180)) return 'The latitude or longitude is not valid.';
    if ('vin' in row) namesCars = true;
    else if (namesCars) return 'The row has no vin.';
    else {
      if (!options.vin) throw unreadable(path, 'its positions name no VIN. Give it with --vin');
      unnamedCar ??= row.vehicle_id;
      if (row.vehicle_id !== unnamedCar)
        return 'The row is of another vehicle_id than the first, and names no VIN.';
    }
    const vin = row.vin ?? options.vin;
    const signals = storedSignal(
      { vin, timestamp, field: 'Location', value_si: { latitude, longitude } },
      options.now,
    );
    if (typeof signals === 'string' || !signals[0]) return signals;

    const values: [string, SignalValue][] = [];
    for (const [column, field] of Object.entries(FIELDS)) {
      const value = row[column] ?? null;
      if (value !== null && !within(value, Number.MAX_VALUE)) return `The ${column} is not a number.`;
      values.push([field, value]);
    }
    if (typeof is_climate_on === 'boolean') values.push(['HvacPower', is_climate_on ? 'On' : 'Off']);
    for (const [field, value] of values) {
      // A position repeats the last known values, which were not measured again.
      if ((newest.get(`${vin} ${field}`) ?? null) === value) continue;
      newest.set(`${vin} ${field}`, value);
      signals.push({ ...signals[0], field, value });
    }
    return signals;
  };
}

export const jsonPositions: FileFormat = {
  name: 'Voltrail positions (JSON)',
  recognises: ({ text }) => isHeader(Object.keys(firstObject(text))),
  read: (path, options) => inBatches(jsonRows(path, positionReader(path, options))),
};

export const csvPositions: FileFormat = {
  name: 'Voltrail positions (CSV)',
  recognises: ({ text }) => findCsvHeader(text, isHeader) !== null,
  read(path, options) {
    const read = positionReader(path, options);
    return inBatches(
      csvRows(path, isHeader, (cells, decimalComma) => {
        const row: Fields = { ...cells, is_climate_on: csvBoolean(cells.is_climate_on ?? '') };
        for (const column of ['latitude', 'longitude', ...Object.keys(FIELDS)]) {
          const cell = cells[column];
          row[column] = cell ? (csvNumber(cell, decimalComma) ?? cell) : null;
        }
        return read(row);
      }),
    );
  },
};

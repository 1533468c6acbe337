import type { FieldName, Signal } from '../../../../../domain/signals/index.js';
import type { Micros } from '../../../../../domain/time.js';
import type { SourceBatch } from '../../source.js';
import {
  bar,
  type ColumnMap,
  type Convert,
  either,
  flag,
  kilo,
  mapColumns,
  percent,
  plain,
  pushCells,
  range,
  scaled,
} from '../tables/columns.js';
import { badValue, type Row, takeRows, thousandfold } from '../tables/row.js';
import { type Car, see } from '../tables/sessions.js';
import { follow } from './charges.js';
import type { Piece } from './dump.js';
import { carOf, type History } from './history.js';
import { isLeftOver } from './spans.js';

/** TeslaLogger writes 0 or -1 where it had no reading yet. */
function aboveZero([field, convert]: [FieldName, Convert]): [FieldName, Convert] {
  return [field, (column, text) => (Number(text) <= 0 ? undefined : convert(column, text))];
}

const IN_BOTH: ColumnMap = {
  battery_level: aboveZero(['BatteryLevel', percent]),
  battery_range_km: aboveZero(range('RatedRange')),
  ideal_battery_range_km: aboveZero(range('IdealBatteryRange')),
  outside_temp: ['OutsideTemp', plain],
  battery_heater: ['BatteryHeaterOn', flag],
};

const COLUMNS: Record<string, ColumnMap> = {
  // Its `power` is left out. That is horsepower, which some versions convert twice, and no row says which did.
  pos: {
    ...IN_BOTH,
    speed: ['VehicleSpeed', scaled(1 / 3.6, 1e4)],
    odometer: aboveZero(['Odometer', kilo]),
    altitude: ['Elevation', plain],
    inside_temp: ['InsideTemp', plain],
    sentry_mode: ['SentryMode', either('Armed', 'Off')],
  },
  charging: {
    ...IN_BOTH,
    charge_energy_added: ['DCChargingEnergyIn', kilo],
    charger_voltage: ['ChargerVoltage', plain],
    charger_actual_current: ['ChargeAmps', plain],
    charger_phases: aboveZero(['ChargerPhases', plain]),
    charge_current_request: ['ChargeCurrentRequest', plain],
  },
};
/** By `TireId`, from 1. */
const TYRES: FieldName[] = ['TpmsPressureFl', 'TpmsPressureFr', 'TpmsPressureRl', 'TpmsPressureRr'];

/** A row, with whose it is and when it was logged. */
interface Placed {
  row: Row;
  car: Car;
  ts: Micros;
  /** Adds the signals of its cells, or refuses it. */
  pushCells(): void;
  push(field: FieldName, value: Signal['value']): void;
}

function takePosition(history: History, { row, car, ts, push, pushCells }: Placed): void {
  const [id, wall] = [row.needed('number', 'id'), row.wall('datum') ?? 0];
  const place = row.place('lat', 'lng');
  pushCells();
  if (ts > car.heardAt) car.heardAt = ts;

  const odometer = thousandfold(row, 'odometer') || null;
  const drives = history.drives.around(car, id);
  for (const drive of drives) {
    drive.startM ??= odometer;
    drive.endM = odometer ?? drive.endM;
    // A drive that was never closed ends where the car last moved.
    const isOver = drive.lastId === null && drive.seen && !row.number('speed');
    if (!isOver && !isLeftOver(drive, id, wall)) see(drive, ts);
  }
  // Outside a drive, no speed means parked.
  if (drives.length === 0 && row.text('speed') === null) push('VehicleSpeed', null);

  if (place.latitude === 0 && place.longitude === 0) return;
  push('Location', place);
  const label = history.stops.has(id) && row.text('address');
  // A copy, since a slice would keep the megabyte of its line in memory.
  if (label) history.addresses.push({ ...place, label: structuredClone(label) });
}

function takeCharging(history: History, { row, car, ts, push, pushCells }: Placed): void {
  const [id, wall] = [row.needed('number', 'id'), row.wall('datum') ?? 0];
  const [watts, counterWh] = [thousandfold(row, 'charger_power'), thousandfold(row, 'charge_energy_added')];
  pushCells();
  if (ts > car.heardAt) car.heardAt = ts;

  const [charge] = history.charges.around(car, id);
  if (!charge || isLeftOver(charge, id, wall) || !follow(charge, { ts, watts, counterWh })) return;
  push('DetailedChargeState', 'Charging');
  push('FastChargerPresent', charge.fast);
  if (watts === null) return;
  push('ACChargingPower', charge.fast ? 0 : watts);
  push('DCChargingPower', charge.fast ? watts : 0);
}

function takeTyre(_: History, { row, push }: Placed): void {
  const tyre = row.needed('text', 'tireid');
  const field = TYRES[Number(tyre) - 1];
  if (!field) throw badValue('tireid', tyre, 'is not 1 to 4');
  const pressure = bar('pressure', row.needed('text', 'pressure'));
  if (pressure) push(field, pressure);
}

const TAKE = new Map([
  ['pos', takePosition],
  ['charging', takeCharging],
  ['tpms', takeTyre],
]);

/** Adds the rows of a large table to a batch. */
export function takeReadings(history: History, piece: Piece, now: Micros, batch: SourceBatch): void {
  const { table } = piece;
  const take = TAKE.get(table);
  if (!take) return;
  const { signals } = batch;
  const mapped = mapColumns(piece.columns, COLUMNS[table] ?? {});
  takeRows(table, history.garage.sift(piece), now, batch, (row) => {
    const car = carOf(history, row);
    const ts = history.clock.time(table, row, 'datum');
    take(history, {
      row,
      car,
      ts,
      pushCells: () => pushCells(signals, mapped, row, car.vin, ts),
      push: (field, value) => signals.push({ vin: car.vin, field, value, ts }),
    });
  });
}

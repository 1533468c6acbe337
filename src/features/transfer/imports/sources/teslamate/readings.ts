import type { Signal } from '../../../../../domain/signals/index.js';
import type { Micros } from '../../../../../domain/time.js';
import type { SourceBatch } from '../../source.js';
import { type MappedColumn, mapColumns, pushCells } from '../tables/columns.js';
import { type Row, takeRows, thousandfold } from '../tables/row.js';
import { see } from '../tables/sessions.js';
import { CHARGE_COLUMNS, POSITION_COLUMNS } from './columns.js';
import type { History } from './history.js';
import type { LargeRows } from './tables.js';

function takePosition(history: History, signals: Signal[], mapped: MappedColumn[], row: Row): void {
  const car = row.parent('car_id', history.cars);
  const { vin } = car;
  const ts = row.needed('time', 'date');
  const place = row.place();
  pushCells(signals, mapped, row, vin, ts);
  if (ts > car.heardAt) car.heardAt = ts;

  const drive = history.drives.get(row.text('drive_id') ?? '');
  if (drive) see(drive, ts);
  // Outside a drive, no speed means parked.
  else if (row.text('speed') === null) signals.push({ vin, field: 'VehicleSpeed', value: null, ts });

  if (place.latitude === 0 && place.longitude === 0) return;
  signals.push({ vin, field: 'Location', value: place, ts });
  const label = history.labelByPosition.get(row.text('id') ?? '');
  if (label) history.addresses.push({ ...place, label });
}

function takeCharge(history: History, signals: Signal[], mapped: MappedColumn[], row: Row): void {
  const process = row.parent('charging_process_id', history.processes);
  const { car } = process;
  const { vin } = car;
  const ts = row.needed('time', 'date');
  const watts = thousandfold(row, 'charger_power');
  const fast = row.text('fast_charger_present') === 't';
  pushCells(signals, mapped, row, vin, ts);
  signals.push({ vin, field: 'DetailedChargeState', value: 'Charging', ts });
  if (watts !== null) {
    signals.push(
      { vin, field: 'ACChargingPower', value: fast ? 0 : watts, ts },
      { vin, field: 'DCChargingPower', value: fast ? watts : 0, ts },
    );
  }
  if (ts > car.heardAt) car.heardAt = ts;
  see(process, ts);
  process.fast ||= fast;
  if (process.seen?.first === ts) process.firstCounterWh = thousandfold(row, 'charge_energy_added');
}

/** Adds positions or charge rows to a batch. A row's signals depend on no other row, so any order gives the same. */
export function takeReadings(history: History, given: LargeRows, now: Micros, batch: SourceBatch): void {
  const [map, take] =
    given.table === 'positions' ? [POSITION_COLUMNS, takePosition] : [CHARGE_COLUMNS, takeCharge];
  const mapped = mapColumns(given.columns, map);
  takeRows(given.table, given, now, batch, (row) => take(history, batch.signals, mapped, row));
}

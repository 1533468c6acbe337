import { OperatorError } from '../../../../../domain/errors.js';
import { isVin, type Signal } from '../../../../../domain/signals/index.js';
import type { SourceAddress, SourceGeofence, SourceOptions } from '../../source.js';
import { BadRow, badValue, type Row, type Tally, takeRows, thousandfold } from '../tables/row.js';
import type { Car, ChargingProcess, Drive, Session } from '../tables/sessions.js';
import type { SmallTable, SmallTables } from './tables.js';

/** TeslaMate's small tables, by id. */
export interface History {
  cars: Map<string, Car>;
  drives: Map<string, Drive>;
  processes: Map<string, ChargingProcess>;
  geofences: SourceGeofence[];
  addresses: SourceAddress[];
  /** An address's own coordinates are those of a map object, so it is also noted wherever a car stood at it. */
  labelByPosition: Map<string, string>;
  /** From states and updates. */
  signals: Signal[];
}

const STATES = ['online', 'offline', 'asleep'];

function labelOf(row: Row): string | null {
  const street = [row.text('road'), row.text('house_number')].filter(Boolean).join(' ');
  const spot = row.text('name') || street;
  return spot ? [spot, row.text('city')].filter(Boolean).join(', ') : row.text('display_name');
}

function readGeofence(row: Row): SourceGeofence {
  const price = row.number('cost_per_unit') ?? row.number('cost_per_kwh');
  const byMinute = row.text('billing_type') === 'per_minute';
  return {
    name: row.needed('text', 'name'),
    ...row.place(),
    radius_m: row.needed('number', 'radius'),
    price_per_kwh: byMinute ? null : price,
    price_per_minute: byMinute ? price : null,
    session_fee: row.number('session_fee'),
  };
}

export function readHistory(tables: SmallTables, options: SourceOptions, tally: Tally): History {
  const history: History = {
    cars: new Map(),
    drives: new Map(),
    processes: new Map(),
    geofences: [],
    addresses: [],
    labelByPosition: new Map(),
    signals: [],
  };
  const { cars, signals } = history;
  const labels = new Map<string | null, string>();
  const each = (table: SmallTable, take: (row: Row) => void): void => {
    const rows = tables[table];
    if (rows) takeRows(table, rows, options.now, tally, take);
  };
  const session = (row: Row): Session => ({
    car: row.parent('car_id', cars),
    startedAt: row.needed('time', 'start_date'),
    endedAt: row.time('end_date'),
    seen: null,
  });
  const noteAddress = (row: Row, prefix: string): void => {
    const [position, label] = [row.text(`${prefix}position_id`), labels.get(row.text(`${prefix}address_id`))];
    if (position && label) history.labelByPosition.set(position, label);
  };

  let spareVin = options.vin;
  each('cars', (row) => {
    const own = row.text('vin');
    const vin = isVin(own) ? own : spareVin;
    if (!vin) throw new BadRow('The car has no valid VIN. Give it with --vin.');
    // Two cars must not share one history.
    if (vin !== own) spareVin = undefined;
    cars.set(row.needed('text', 'id'), { vin, name: row.text('name'), heardAt: 0 });
  });
  if (cars.size === 0) {
    throw new OperatorError(
      `TeslaMate's data has no usable car. ${tally.refusals[0]?.reason ?? 'Its table of cars is empty.'}`,
    );
  }
  each('geofences', (row) => history.geofences.push(readGeofence(row)));
  each('addresses', (row) => {
    const label = labelOf(row);
    // TeslaMate files every failed look-up under one address at 0,0.
    if (!label || (!row.number('latitude') && !row.number('longitude'))) return;
    history.addresses.push({ ...row.place(), label });
    labels.set(row.needed('text', 'id'), label);
  });
  each('drives', (row) => {
    history.drives.set(row.needed('text', 'id'), {
      ...session(row),
      distanceM: thousandfold(row, 'distance'),
      startM: thousandfold(row, 'start_km'),
      endM: thousandfold(row, 'end_km'),
    });
    noteAddress(row, 'start_');
    noteAddress(row, 'end_');
  });
  each('charging_processes', (row) => {
    history.processes.set(row.needed('text', 'id'), {
      ...session(row),
      addedWh: thousandfold(row, 'charge_energy_added'),
      drawnWh: thousandfold(row, 'charge_energy_used'),
      startLevel: row.number('start_battery_level', 150),
      endLevel: row.number('end_battery_level', 150),
      cost: row.number('cost'),
      firstCounterWh: null,
      fast: false,
    });
    noteAddress(row, '');
  });
  each('states', (row) => {
    const { car, startedAt } = session(row);
    const value = row.needed('text', 'state');
    if (!STATES.includes(value)) throw badValue('state', value, 'is not online, offline or asleep');
    signals.push({ vin: car.vin, field: 'Connectivity', value, ts: startedAt });
  });
  each('updates', (row) => {
    const { car, startedAt, endedAt } = session(row);
    const text = row.text('version');
    if (text?.includes('\0')) throw badValue('version', text, 'holds a NUL');
    if (text) signals.push({ vin: car.vin, field: 'Version', value: text, ts: endedAt ?? startedAt });
  });
  return history;
}

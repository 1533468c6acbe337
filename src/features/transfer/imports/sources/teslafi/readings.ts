import {
  decodeValue,
  type FieldName,
  isRangePlaceholder,
  Refusal,
  SIGNALS,
  type Signal,
} from '../../../../../domain/signals/index.js';
import { signalsFromVehicleData } from '../../../../../domain/signals/polled.js';
import { UNITS } from '../../../../../domain/signals/units.js';
import type { CsvRow } from '../../../../../signals/files/index.js';
import { numberIn, textIn, typed } from '../cells.js';
import type { Placed } from './survey.js';

/** TeslaFi's columns are the members of the sections of `vehicle_data`, under their own names. */
const COLUMNS = [...SIGNALS.values()].flatMap(({ type, polledPaths }) =>
  polledPaths.flatMap((path) => {
    const [section, member, deeper] = path.split('.');
    return section && member && !deeper ? [{ section, member, isText: type === 'string' }] : [];
  }),
);
/** The history is built from these, so a row in which one is unreadable is refused. */
const VITAL = ['odometer', 'latitude', 'longitude', 'speed', 'battery_level', 'charge_energy_added'];
/** A parked car sends none of these, so here an empty cell is a reading. */
const EMPTY_WHEN_PARKED: Map<string, string> = new Map<FieldName, string>([
  ['Gear', 'shift_state'],
  ['VehicleSpeed', 'speed'],
]);
const PARKED_COLUMNS = [...EMPTY_WHEN_PARKED.values()];
const STATES = new Map([
  ['online', 'online'],
  ['waking', 'online'],
  ['asleep', 'asleep'],
  ['offline', 'offline'],
  ['shutdown', 'offline'],
]);

function asVehicleData(row: CsvRow): Record<string, Record<string, unknown>> {
  const data: Record<string, Record<string, unknown>> = {};
  const hasDriveState = ['latitude', 'odometer', 'shift_state'].some((column) => column in row.cells);
  const hasPosition = Boolean(numberIn(row, 'latitude') || numberIn(row, 'longitude'));
  for (const { section, member, isText } of COLUMNS) {
    const text = textIn(row, member);
    if (text === undefined && !(hasDriveState && PARKED_COLUMNS.includes(member))) continue;
    if (!hasPosition && (member === 'latitude' || member === 'longitude')) continue;
    data[section] ??= {};
    data[section][member] = text === undefined || isText ? (text ?? null) : typed(text, row.decimalComma);
  }
  return data;
}

/** Whether the cell says that there is no value, as against being unreadable. */
function meansNoValue(row: CsvRow, field: string): boolean {
  const parked = EMPTY_WHEN_PARKED.get(field);
  if (parked) return textIn(row, parked) === undefined;
  const column = SIGNALS.get(field)?.polledPaths[0]?.split('.')[1] ?? '';
  return isRangePlaceholder(field, (numberIn(row, column) ?? 0) * UNITS.mi.factor);
}

/** Every reading of a row in SI, or why the row is refused. A lesser one that is unreadable goes to `leaveOut`. */
export function readingsOf(
  row: CsvRow,
  { vin, ts }: Placed,
  leaveOut: (field: string) => void,
): Signal[] | string {
  const written = textIn(row, 'state')?.toLowerCase();
  const state = STATES.get(written ?? '');
  if (written && !state) leaveOut('Connectivity');
  const signals: Signal[] = state ? [{ vin, field: 'Connectivity', value: state, ts }] : [];
  // Whatever else such a row holds is left over from when the car was awake.
  if (state === 'asleep' || state === 'offline') return signals;

  const bad = VITAL.find(
    (column) => textIn(row, column) !== undefined && numberIn(row, column) === undefined,
  );
  if (bad) return `The ${bad}, ${JSON.stringify(textIn(row, bad)?.slice(0, 40))}, is not a number.`;
  for (const signal of signalsFromVehicleData(vin, asVehicleData(row), ts)) {
    if (signal.value !== null || meansNoValue(row, signal.field)) signals.push(signal);
    else leaveOut(signal.field);
  }
  const elevation = decodeValue('Elevation', numberIn(row, 'elevation') ?? null);
  if (elevation !== null && !(elevation instanceof Refusal)) {
    signals.push({ vin, field: 'Elevation', value: elevation, ts });
  }
  return signals;
}

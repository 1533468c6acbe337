import { OperatorError } from '../../../../../domain/errors.js';
import { UNIT_CHOICES, type Unit, unitsOf } from '../../../../../domain/units.js';
import { quoted } from '../cells.js';

/** A column such as "Odometer (km)". */
export interface Column {
  /** Its key among a row's cells. */
  key: string;
  unit: string;
}

const [IMPERIAL, METRIC] = [unitsOf({ units: 'imperial' }), unitsOf({ units: 'metric' })];

/** The units that a header may name. The first is the one that the car sends. */
const UNITS_BY_QUANTITY = {
  distance: [IMPERIAL.distance, METRIC.distance],
  speed: [IMPERIAL.speed, METRIC.speed],
  temperature: [METRIC.temperature, IMPERIAL.temperature],
  pressure: Object.values(UNIT_CHOICES.pressure_unit),
} satisfies Record<string, Unit[]>;
export type Quantity = keyof typeof UNITS_BY_QUANTITY;

/** A degree sign is the first thing that a wrong encoding spoils. */
const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');

export function findColumn(header: string[], name: string): Column | undefined {
  const key = header.find((column) => column === name || column.startsWith(`${name}_(`));
  return key === undefined ? undefined : { key, unit: key.slice(name.length + 2, -1) };
}

/** No unit is ever assumed. */
export function unitOf({ key, unit }: Column, quantity: Quantity): Unit {
  const units: Unit[] = UNITS_BY_QUANTITY[quantity];
  const found = units.find(({ label }) => letters(label) === letters(unit));
  if (found) return found;
  const expected = units.map(({ label }) => `(${label})`).join(' or ');
  throw new OperatorError(`The name of the column ${quoted(key)} must end in its unit: ${expected}.`);
}

/** Converts a column's numbers to the unit that the car sends. */
export function toCarsUnit(column: Column, quantity: Quantity): (value: number) => number {
  const unit = unitOf(column, quantity);
  const [cars = unit] = UNITS_BY_QUANTITY[quantity];
  return unit === cars ? (value) => value : (value) => cars.fromSi(unit.toSi(value));
}

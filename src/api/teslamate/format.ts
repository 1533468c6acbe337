import { instantOf, offsetAt } from '../../domain/calendar.js';
import { formatTimestamp, MINUTE, parseTimestamp } from '../../domain/time.js';
import { chosenUnits, UNIT_CHOICES, type Unit, type Units, unitsOf } from '../../domain/units.js';
import type { UserSettings } from '../../features/accounts/index.js';

/** Go's zero time, which stands for an unknown one. */
const NO_TIME = '0001-01-01T00:00:00Z';

type Measure = number | null;

/** TeslaMateApi has 0 for unknown, wherever it allows no null. */
export const decimal = (value: Measure): number => Math.round((value ?? 0) * 1000) / 1000;
export const whole = (value: Measure): number => Math.round(value ?? 0);
export const kilo = (value: Measure): number => (value ?? 0) / 1000;

export function orNull(value: Measure, write: (known: number) => number): Measure {
  return value === null ? null : write(value);
}

export function listOrNull<Row>(rows: Row[]): Row[] | null {
  return rows.length > 0 ? rows : null;
}

function hoursAndMinutes(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

export function durationOf(seconds: number): { duration_min: number; duration_str: string } {
  const minutes = whole(seconds / 60);
  return { duration_min: minutes, duration_str: hoursAndMinutes(minutes) };
}

const inUnit = (unit: Unit, si: Measure): number => decimal(si === null ? null : unit.fromSi(si));

/** Writes SI values in one user's units, and times in that user's zone. */
export class Format {
  readonly zone: string;
  readonly units: { unit_of_length: 'km' | 'mi'; unit_of_temperature: 'C' | 'F' };
  readonly unitOfPressure: 'bar' | 'psi';
  private readonly chosen: Units;

  constructor(settings: UserSettings) {
    const { distance_unit, temperature_unit, pressure_unit } = chosenUnits(settings);
    this.zone = settings.timezone;
    this.chosen = unitsOf(settings);
    this.units = {
      unit_of_length: distance_unit,
      unit_of_temperature: temperature_unit === 'celsius' ? 'C' : 'F',
    };
    // TeslaMate knows no kPa.
    this.unitOfPressure = pressure_unit === 'psi' ? 'psi' : 'bar';
  }

  readonly length = (metres: Measure): number => inUnit(this.chosen.distance, metres);
  readonly speed = (mps: Measure): number => inUnit(this.chosen.speed, mps);
  readonly temperature = (celsius: Measure): number => inUnit(this.chosen.temperature, celsius);

  pressure(pascals: Measure): number {
    return inUnit(UNIT_CHOICES.pressure_unit[this.unitOfPressure], pascals);
  }

  /** TeslaMate keeps whole km/h, and its API cuts off what a conversion leaves. */
  wholeSpeed(mps: Measure): number {
    return Math.trunc(this.speed(whole((mps ?? 0) * 3.6) / 3.6));
  }

  metresOf(length: number): number {
    return this.chosen.distance.toSi(length);
  }

  /** RFC 3339 in whole seconds, with the zone's offset. */
  time(text: string | null): string {
    const time = parseTimestamp(text ?? '');
    if (time === null) return NO_TIME;
    const minutes = Math.round(offsetAt(time, this.zone) / MINUTE);
    const offset = minutes === 0 ? 'Z' : (minutes < 0 ? '-' : '+') + hoursAndMinutes(Math.abs(minutes));
    return formatTimestamp(time + minutes * MINUTE).slice(0, 19) + offset;
  }

  /** Reads a time with an offset, or one on the user's clock. Null for anything else. */
  readTime(text: string): string | null {
    if (parseTimestamp(text) !== null) return text;
    const wall = parseTimestamp(`${text}Z`);
    return wall === null ? null : formatTimestamp(instantOf(wall, this.zone));
  }
}

import { MIN_MAINS_VOLTS } from '../signals/mains.js';
import type { Coordinates, FieldName, Sample, SignalValue } from '../signals/types.js';

const GEARS = ['P', 'R', 'N', 'D'] as const;
const CHARGE_STATES = ['Disconnected', 'NoPower', 'Starting', 'Charging', 'Complete', 'Stopped'] as const;
const CONNECTIVITY = ['online', 'offline', 'asleep'] as const;

export type Gear = (typeof GEARS)[number];
export type DetailedChargeState = (typeof CHARGE_STATES)[number];

/** Gives undefined for a value that no car could mean. */
type Reader<T> = (value: SignalValue) => T | undefined;

function between(min: number, max: number): Reader<number> {
  // Adding zero turns -0 into 0, which JSON would do to a stored state.
  return (value) => (typeof value === 'number' && value >= min && value <= max ? value + 0 : undefined);
}

function oneOf<T extends string | boolean>(options: readonly T[]): Reader<T> {
  return (value) => options.find((option) => option === value);
}

const readLatitude = between(-90, 90);
const readLongitude = between(-180, 180);

function readLocation(value: SignalValue): Coordinates | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const latitude = readLatitude(value.latitude ?? null);
  const longitude = readLongitude(value.longitude ?? null);
  if (latitude === undefined || longitude === undefined) return undefined;
  // A receiver without a fix reports 0,0.
  return latitude === 0 && longitude === 0 ? undefined : { latitude, longitude };
}

const readVolts = between(0, 1500);

/** The noise of an unplugged charger is no value, and so no sign of life. */
function readMainsVolts(value: SignalValue): number | null | undefined {
  const volts = readVolts(value);
  return volts !== undefined && volts < MIN_MAINS_VOLTS ? null : volts;
}

const READERS = {
  Gear: oneOf(GEARS),
  VehicleSpeed: between(0, 120),
  Odometer: between(0, 1e10),
  Location: readLocation,
  BatteryLevel: between(0, 101),
  Soc: between(0, 101),
  EnergyRemaining: between(0, 2e6),
  RatedRange: between(0, 1.5e6),
  Power: between(-2e6, 2e6),
  PackVoltage: between(1, 1500),
  PackCurrent: between(-5000, 5000),
  OutsideTemp: between(-80, 80),
  DetailedChargeState: oneOf(CHARGE_STATES),
  ChargeState: (value: SignalValue): string | undefined => (typeof value === 'string' ? value : undefined),
  FastChargerPresent: oneOf([true, false]),
  ACChargingPower: between(0, 2e6),
  DCChargingPower: between(0, 2e6),
  ChargerVoltage: readMainsVolts,
  ChargeAmps: between(0, 1000),
  ChargerPhases: between(0, 3),
  ACChargingEnergyIn: between(0, 2e6),
  DCChargingEnergyIn: between(0, 2e6),
  Connectivity: oneOf(CONNECTIVITY),
} satisfies Partial<Record<FieldName, unknown>>;

type Field = keyof typeof READERS;

/** What the car said at one instant. A field is absent when it was not sent, and null when it has no value. */
export type Frame = { [F in Field]?: ReturnType<(typeof READERS)[F]> | null } & {
  /** The car itself sent a value. News about its connection does not count. */
  heard: boolean;
};

/** The only fields that the rules read. */
export const TIMELINE_FIELDS: readonly string[] = Object.keys(READERS);

const READER_BY_FIELD = new Map<string, Reader<unknown>>(Object.entries(READERS));

/** Null when none of the samples means anything to the rules. */
export function readFrame(samples: readonly Sample[]): Frame | null {
  let frame: (Frame & Record<string, unknown>) | null = null;
  for (const { field, value } of samples) {
    const read = READER_BY_FIELD.get(field);
    const reading = read && (value === null ? null : read(value));
    if (reading === undefined) continue;
    frame ??= { heard: false };
    frame[field] = reading;
    if (reading !== null && field !== 'Connectivity') frame.heard = true;
  }
  return frame;
}

export function isPositive(value: number | null | undefined): value is number {
  return typeof value === 'number' && value > 0;
}

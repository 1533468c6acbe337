import type { Reading } from '../motion/index.js';
import { acPower, type Mains } from '../signals/mains.js';
import { isInGear } from '../signals/readings.js';
import type { Coordinates } from '../signals/types.js';
import { MINUTE, type Micros } from '../time.js';
import { type DetailedChargeState, type Frame, type Gear, isPositive } from './frame.js';

/** Throttled fields that describe the same instant arrive within this time of each other. */
export const THROTTLE: Micros = 2 * MINUTE;
/** Once the level has moved this far without it, a held EnergyRemaining is out of date. */
const STALE_ENERGY_POINTS = 2;

/** The values that hold until the car sends the next. */
export type Car = {
  heardAt: Micros | null;
  /** The latest pause in the data that was longer than the settling time. */
  silence: { from: Micros; to: Micros } | null;
  gear: Reading<Gear | null> | null;
  speedMps: number | null;
  odometer: Reading | null;
  place: Reading<Coordinates> | null;
  level: Reading | null;
  usableLevel: Reading | null;
  energy: Reading | null;
  levelAtEnergy: number | null;
  range: Reading | null;
  packVolts: number | null;
  packAmps: number | null;
  /** Positive when drawing from the pack. */
  packW: number | null;
  outsideC: number | null;
  chargeState: Reading<DetailedChargeState | null> | null;
  chargerEnabled: boolean;
  fastCharger: boolean | null;
  /** As the car sent it, which may be in whole kilowatts. `acW` is the finest reading. */
  statedAcW: number | null;
  mains: Mains;
  acW: number | null;
  dcW: number | null;
  addedWh: number | null;
  drawnWh: number | null;
  /** The cable has been out since the counters last moved, so they show an earlier charge. */
  countersStale: boolean;
};

export const UNKNOWN_CAR: Car = {
  heardAt: null,
  silence: null,
  gear: null,
  speedMps: null,
  odometer: null,
  place: null,
  level: null,
  usableLevel: null,
  energy: null,
  levelAtEnergy: null,
  range: null,
  packVolts: null,
  packAmps: null,
  packW: null,
  outsideC: null,
  chargeState: null,
  chargerEnabled: false,
  fastCharger: null,
  statedAcW: null,
  mains: { volts: null, amps: null, phases: null },
  acW: null,
  dcW: null,
  addedWh: null,
  drawnWh: null,
  countersStale: false,
};

/** The car after a frame. Gauges keep their last value through a null; gear, speed and power do not. */
export function hear(before: Car, frame: Frame, at: Micros, settle: Micros): Car {
  const car = { ...before };
  if (frame.heard) {
    if (before.heardAt !== null && at - before.heardAt > settle)
      car.silence = { from: before.heardAt, to: at };
    car.heardAt = at;
  }
  car.outsideC = frame.OutsideTemp ?? car.outsideC;
  hearMotion(car, frame, at);
  hearBattery(car, frame, at);
  hearPack(car, frame);
  hearCharger(car, frame, at);
  return car;
}

function hearMotion(car: Car, frame: Frame, at: Micros): void {
  if (frame.Gear !== undefined) car.gear = { value: frame.Gear, at };
  if (frame.VehicleSpeed !== undefined) car.speedMps = frame.VehicleSpeed;
  if (frame.Gear === 'P') car.speedMps = 0;
  if (frame.Odometer != null) car.odometer = { value: frame.Odometer, at };
  if (frame.Location) car.place = { value: frame.Location, at };
}

function hearBattery(car: Car, frame: Frame, at: Micros): void {
  if (frame.BatteryLevel != null) car.level = { value: frame.BatteryLevel, at };
  if (frame.Soc != null) car.usableLevel = { value: frame.Soc, at };
  if (frame.RatedRange != null) car.range = { value: frame.RatedRange, at };
  if (frame.EnergyRemaining != null) car.energy = { value: frame.EnergyRemaining, at };

  // Not every poll carries EnergyRemaining, so the stream's last one must not outlive the stream.
  const level = batteryLevel(car)?.value;
  if (!car.energy || level === undefined) return;
  if (car.levelAtEnergy === null || at - car.energy.at <= THROTTLE) car.levelAtEnergy = level;
  else if (Math.abs(level - car.levelAtEnergy) > STALE_ENERGY_POINTS) car.energy = null;
}

function hearPack(car: Car, frame: Frame): void {
  car.packVolts = frame.PackVoltage ?? car.packVolts;
  if (frame.PackCurrent !== undefined) car.packAmps = frame.PackCurrent;
  if (frame.Power !== undefined) car.packW = frame.Power;
  else if (frame.PackCurrent !== undefined || frame.PackVoltage != null) {
    car.packW = car.packVolts === null || car.packAmps === null ? null : 0 - car.packVolts * car.packAmps;
  }
}

function hearAcPower(car: Car, frame: Frame): void {
  const { ChargerVoltage: volts = car.mains.volts, ChargeAmps: amps = car.mains.amps } = frame;
  car.mains = { volts, amps, phases: frame.ChargerPhases ?? car.mains.phases };
  if (frame.ACChargingPower !== undefined) car.statedAcW = frame.ACChargingPower;
  const onAc = car.chargeState?.value === 'Charging' && !car.fastCharger && !isPositive(car.dcW);
  car.acW = acPower(car.statedAcW, car.mains, onAc);
}

function hearCharger(car: Car, frame: Frame, at: Micros): void {
  if (frame.DetailedChargeState !== undefined) car.chargeState = { value: frame.DetailedChargeState, at };
  if (frame.ChargeState != null) car.chargerEnabled = frame.ChargeState === 'Enable';
  car.fastCharger = frame.FastChargerPresent ?? car.fastCharger;
  if (frame.DCChargingPower !== undefined) car.dcW = frame.DCChargingPower;
  hearAcPower(car, frame);
  if (frame.DCChargingEnergyIn != null && frame.DCChargingEnergyIn !== car.addedWh) car.countersStale = false;
  car.addedWh = frame.DCChargingEnergyIn ?? car.addedWh;
  car.drawnWh = frame.ACChargingEnergyIn ?? car.drawnWh;

  // A moving car is unplugged, whether or not the messages that said so arrived.
  const moving = isPositive(frame.VehicleSpeed);
  if (moving || car.chargeState?.value === 'Disconnected') car.countersStale = true;
  if (!moving) return;
  car.statedAcW = null;
  car.mains = { ...car.mains, amps: null };
  car.acW = null;
  car.dcW = null;
  car.chargerEnabled = false;
  car.fastCharger &&= false;
}

/** What the charger is doing. */
export type Charger = Pick<Car, 'statedAcW' | 'mains' | 'acW' | 'dcW' | 'fastCharger' | 'chargerEnabled'>;

export function chargerOf({ statedAcW, mains, acW, dcW, fastCharger, chargerEnabled }: Car): Charger {
  return { statedAcW, mains, acW, dcW, fastCharger, chargerEnabled };
}

/** The displayed level, or the usable one when only that is kept up to date. */
export function batteryLevel({ level, usableLevel }: Car): Reading | null {
  if (!level || !usableLevel) return level ?? usableLevel;
  return usableLevel.at - level.at > THROTTLE ? usableLevel : level;
}

export function isParked(car: Car): boolean {
  return !isInGear(car.gear?.value) && !isPositive(car.speedMps);
}

/** The odometer, if a believable reading of it came at this time. */
export function odometerAt({ odometer }: Car, at: Micros): number | null {
  return odometer?.at === at ? odometer.value : null;
}

import { DAY } from '../../domain/time.js';
import { MODELS } from './models.js';
import { type CarState, type Cause, report, round } from './state.js';

/** The simulated driver is never stranded. */
const RESERVE = 0.01;

/** The pack fades with distance, fastest when new, and with age. */
export function capacityKwh(car: CarState): number {
  const years = (car.now - car.bornAt) / (365 * DAY);
  const lost = 0.02 * Math.sqrt(car.truth.odometerM / 1e7) + 0.015 * years;
  return (car.packKwh ?? MODELS[car.model].capacityKwh) * Math.max(0.7, 1 - lost);
}

/** Negative energy goes into the pack. */
export function drain(car: CarState, kwh: number, cause: Cause | 'added'): void {
  const before = car.level;
  car.level = Math.min(1, Math.max(RESERVE, car.level - kwh / capacityKwh(car)));
  const takenWh = (before - car.level) * capacityKwh(car) * 1000;
  car.truth.energyWh[cause] += cause === 'added' ? -takenWh : takenWh;
  if (kwh > 0) car.usedKwh += kwh;
}

/** The new pack holds as much energy as the old one did, if it can. */
export function replacePack(car: CarState, kwh: number): void {
  const heldKwh = car.level * capacityKwh(car);
  car.packKwh = kwh;
  car.level = Math.min(1, heldKwh / capacityKwh(car));
}

export function reportBattery(car: CarState): void {
  const energy = car.level * capacityKwh(car);
  const ratedMiles = energy / MODELS[car.model].ratedKwhPerMile;
  const volts = round(330 + 72 * car.level - 0.09 * car.drawKw, 1);
  report(car, {
    Soc: round(car.level * 100, 2),
    BatteryLevel: round(car.level * 100, 2),
    EnergyRemaining: round(energy, 2),
    RatedRange: round(ratedMiles, 1),
    IdealBatteryRange: round(ratedMiles),
    EstBatteryRange: round(ratedMiles * 0.9),
    PackVoltage: volts,
    PackCurrent: round((-car.drawKw * 1000) / volts, 1),
    LifetimeEnergyUsed: round(car.usedKwh, 1),
    LifetimeEnergyGainedRegen: round(car.regainedKwh, 1),
    BrickVoltageMax: round(volts / 96 + 0.004, 2),
    BrickVoltageMin: round(volts / 96 - 0.004, 2),
  });
}

import { isInGear } from '../../signals/readings.js';
import type { Micros } from '../../time.js';
import { parkDrive } from '../drive.js';
import { type Frame, isPositive } from '../frame.js';
import type { TimelineState } from '../state.js';

export function showsMotion(frame: Frame): boolean {
  return isInGear(frame.Gear) || isPositive(frame.VehicleSpeed);
}

export function withoutMotion({ Gear: _gear, VehicleSpeed: _speed, ...rest }: Frame): Frame {
  return rest;
}

/** The car has stood at a charger since this time, so a drive that seemed to go on was over by then. */
export function standSince(state: TimelineState, since: Micros): void {
  const { drive, car } = state;
  if (drive?.endedAt === null) parkDrive(state, drive, Math.max(since, drive.startedAt));
  else if (isInGear(car.gear?.value) || isPositive(car.speedMps))
    state.car = { ...car, gear: null, speedMps: null };
}

import type { Signal, SignalValue } from '../../../../../domain/signals/index.js';
import { MILLISECOND, type Micros } from '../../../../../domain/time.js';
import type { Car, ChargingProcess, Drive } from './sessions.js';

/** Keeps a boundary out of the frame of the row beside it. */
const TICK: Micros = MILLISECOND;

function frame({ vin }: Car, ts: Micros, values: Record<string, SignalValue | undefined>): Signal[] {
  return Object.entries(values).flatMap(([field, value]) =>
    value === undefined ? [] : { vin, field, value, ts },
  );
}

/** It may have been going on when the data was taken, and an end would split it at the next import. */
function isUnderWay({ endedAt, seen, car }: Drive | ChargingProcess): boolean {
  return endedAt === null && seen?.last === car.heardAt;
}

function driveBoundaries(drive: Drive): Signal[] {
  const { car, seen } = drive;
  const [first, last] = [seen?.first ?? drive.startedAt, seen?.last ?? drive.endedAt];
  if (last === null || last <= first) return [];
  const odometer = (metres: number | null): number | undefined => (seen ? undefined : (metres ?? undefined));
  const start = frame(car, first, {
    Gear: 'D',
    DetailedChargeState: 'Disconnected',
    Odometer: odometer(drive.startM),
  });
  if (isUnderWay(drive)) return start;
  return [
    ...start,
    ...frame(car, last, { Gear: 'P', Odometer: odometer(drive.endM) }),
    ...frame(car, last + TICK, { VehicleSpeed: null, Power: null }),
  ];
}

/** A charge that was typed into the logger's database has totals and no rows. */
function typedInCharge(process: ChargingProcess): Signal[] {
  const { car, startedAt, endedAt, addedWh, startLevel, endLevel } = process;
  if (endedAt === null || endedAt <= startedAt || !addedWh) return [];
  return [
    ...frame(car, startedAt - TICK, { DetailedChargeState: 'Starting', DCChargingEnergyIn: 0 }),
    ...frame(car, startedAt, { DetailedChargeState: 'Charging', BatteryLevel: startLevel ?? undefined }),
    ...frame(car, endedAt, {
      DetailedChargeState: 'Stopped',
      DCChargingEnergyIn: addedWh,
      BatteryLevel: endLevel ?? undefined,
    }),
  ];
}

function chargeBoundaries(process: ChargingProcess): Signal[] {
  const { car, seen } = process;
  if (!seen) return typedInCharge(process);
  const drawnWh = process.fast ? null : process.drawnWh;
  // The logger counts from the first reading, which is above zero when a charge resumes or is noticed late.
  const start = frame(car, seen.first - TICK, {
    DetailedChargeState: 'Starting',
    DCChargingEnergyIn: process.firstCounterWh ?? undefined,
    ACChargingEnergyIn: process.fast ? undefined : 0,
  });
  if (isUnderWay(process)) return start;
  const end = frame(car, seen.last + TICK, {
    DetailedChargeState: 'Stopped',
    ACChargingPower: 0,
    DCChargingPower: 0,
    ACChargingEnergyIn: drawnWh ?? undefined,
  });
  return [...start, ...end];
}

/** These loggers store no gear or charge state, but their drives and charges imply them. Call after the last row. */
export function boundarySignals(drives: Iterable<Drive>, processes: Iterable<ChargingProcess>): Signal[] {
  return [...[...drives].flatMap(driveBoundaries), ...[...processes].flatMap(chargeBoundaries)];
}

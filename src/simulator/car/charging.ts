import { SECOND } from '../../domain/time.js';
import { capacityKwh, drain } from './battery.js';
import { MODELS } from './models.js';
import { type CarState, numberOf, report, round, wakeUp } from './state.js';
import { passEdges, startAwaited, waitsAtPlugIn } from './timetable.js';

const MAINS_VOLTS = 240;
export const ONBOARD_EFFICIENCY = 0.91;

export const UNPLUGGED = {
  DetailedChargeState: 'DetailedChargeStateDisconnected',
  ChargePortDoorOpen: false,
  ChargePortLatch: 'ChargePortLatchDisengaged',
  ChargingCableType: null,
  FastChargerPresent: false,
  FastChargerType: null,
};

export const NOT_CHARGING = {
  ChargeState: 'Idle',
  ACChargingPower: 0,
  DCChargingPower: 0,
  ChargeAmps: 0,
  ChargerVoltage: 0,
  ChargerPhases: null,
  ChargeRateMilePerHour: 0,
  TimeToFullCharge: 0,
};

const limitOf = (car: CarState): number => numberOf(car, 'ChargeLimitSoc') / 100;

const lostWh = (type: 'ac' | 'dc', addedKwh: number): number =>
  type === 'ac' ? addedKwh * 1000 * (1 / ONBOARD_EFFICIENCY - 1) : 0;

export const isFull = (car: CarState): boolean => car.level >= limitOf(car) - 1e-6;

/** The current asked for. A car that tapers takes less near the top, down to 4 A at 100 %. */
function mainsAmps(car: CarState): number {
  const asked = numberOf(car, 'ChargeCurrentRequest');
  return car.acTaper ? Math.min(asked, Math.round(4 + 400 * (1 - car.level))) : asked;
}

/** Power into the pack. A fast charge peaks when the pack is low and warm, then tapers. */
function packKw(car: CarState): number {
  if (car.cable?.type === 'ac') return (mainsAmps(car) * MAINS_VOLTS * ONBOARD_EFFICIENCY) / 1000;
  const taper =
    car.level < 0.2
      ? 1
      : Math.max(0.04, Math.exp(-2.6 * (car.level - 0.2)) - 0.3 * Math.max(0, car.level - 0.7));
  return MODELS[car.model].peakDcKw * taper * Math.min(1, Math.max(0.4, 0.45 + car.packC / 60));
}

export function plugIn(car: CarState, type: 'ac' | 'dc'): void {
  wakeUp(car);
  car.cable = { type, addedKwh: 0, drawnKwh: 0 };
  report(car, {
    ChargePortDoorOpen: true,
    ChargePortLatch: 'ChargePortLatchEngaged',
    ChargingCableType: 'CableTypeSAE',
    FastChargerPresent: type === 'dc',
    FastChargerType: type === 'dc' ? 'FastChargerSupercharger' : 'FastChargerACSingleWireCAN',
    ACChargingEnergyIn: 0,
    DCChargingEnergyIn: 0,
  });
  if (isFull(car)) report(car, { DetailedChargeState: 'DetailedChargeStateComplete' });
  else if (waitsAtPlugIn(car)) report(car, { DetailedChargeState: 'DetailedChargeStateStopped' });
  else startCharge(car);
}

/** A start wakes the car and overrides an earlier stop. Where one window ends as the next starts, it goes on. */
export function followSchedules(car: CarState): void {
  const edges = passEdges(car);
  if (edges.includes('start')) {
    wakeUp(car);
    if (!car.charge && !isFull(car)) startCharge(car);
  } else if (edges.includes('end')) stopCharge(car, 'Stopped');
}

export function reportSchedules(car: CarState): void {
  if (!car.schedules?.charge) return;
  const start = car.charge ? null : startAwaited(car);
  report(car, {
    ScheduledChargingPending: start !== null,
    ScheduledChargingStartTime: start === null ? null : start / SECOND,
  });
}

/** Powershare, which 0 ends. */
export function sharePower(car: CarState, kw: number): void {
  if (kw === (car.sharedKw ?? 0)) return;
  car.sharedKw = kw;
  report(car, {
    PowershareStatus: kw > 0 ? 'PowershareStateEnabled' : 'PowershareStateInactive',
    PowershareType: kw > 0 ? 'PowershareTypeStatusLoad' : 'PowershareTypeStatusNone',
    PowershareInstantaneousPowerKW: kw,
  });
}

export function startCharge(car: CarState): void {
  sharePower(car, 0);
  car.charge = { startedAt: car.now, kw: 0, addedKwh: 0 };
  report(car, { DetailedChargeState: 'DetailedChargeStateCharging', ChargeEnableRequest: true });
  stepCharge(car, 0);
}

export function stopCharge(car: CarState, outcome: 'Complete' | 'Stopped' | 'Disconnected'): void {
  const { charge, cable } = car;
  if (!charge || !cable) return;
  if (charge.addedKwh > 0) {
    car.truth.charges.push({
      from: charge.startedAt,
      to: car.now,
      type: cable.type,
      addedWh: charge.addedKwh * 1000,
      lostWh: lostWh(cable.type, charge.addedKwh),
    });
  }
  car.charge = null;
  car.drawKw = 0;
  report(car, { ...NOT_CHARGING, DetailedChargeState: `DetailedChargeState${outcome}` });
}

export function unplug(car: CarState): void {
  stopCharge(car, 'Disconnected');
  car.cable = null;
  report(car, UNPLUGGED);
}

export function stepCharge(car: CarState, hours: number): void {
  const { charge, cable } = car;
  if (!charge || !cable) return;
  const missingKwh = Math.max(0, limitOf(car) - car.level) * capacityKwh(car);
  const added = Math.min(missingKwh, charge.kw * hours);
  drain(car, -added, 'added');
  car.truth.energyWh.chargingLoss += lostWh(cable.type, added);
  charge.addedKwh += added;
  cable.addedKwh += added;
  if (cable.type === 'ac') cable.drawnKwh += added / ONBOARD_EFFICIENCY;
  report(car, { DCChargingEnergyIn: round(cable.addedKwh, 2), ACChargingEnergyIn: round(cable.drawnKwh, 2) });
  if (isFull(car)) {
    stopCharge(car, 'Complete');
    return;
  }
  charge.kw = packKw(car);
  car.drawKw = -charge.kw;
  report(car, {
    TimeToFullCharge: charge.kw > 0 ? round((missingKwh - added) / charge.kw, 2) : 0,
    ChargeRateMilePerHour: round(charge.kw / MODELS[car.model].ratedKwhPerMile),
    ...(cable.type === 'dc'
      ? { DCChargingPower: round(charge.kw, 1) }
      : {
          ChargeState: 'Enable',
          ACChargingPower: round(charge.kw / ONBOARD_EFFICIENCY, 1),
          ChargeAmps: mainsAmps(car),
          ChargerVoltage: MAINS_VOLTS,
          ChargerPhases: 1,
        }),
  });
}

import { DAY, MINUTE, type Micros, SECOND, toMicros } from '../../domain/time.js';
import type { CarSignal } from '../car/index.js';

export const RECENT: Micros = 3 * DAY;

/** At a change of these, a drive or charge begins or ends, and every number must be exact. */
const MARKERS = new Set(['Gear', 'DetailedChargeState']);
const CURVES = new Set([
  'Location',
  'VehicleSpeed',
  'Odometer',
  'BatteryLevel',
  'PackVoltage',
  'PackCurrent',
  'DCChargingPower',
  'DCChargingEnergyIn',
]);
const RECENT_ONLY =
  /^(Media|Brick|Di(?!Stator)|Pedal|Gps|Destination|Expected|Ideal|EstBattery|Hvac(Fan|AC)|CenterDisplay|DriveRail)|ToArrival$/;

/** Keeps enough of one car's past for its drives and charges to be exact, with more detail in the last days. */
export class Thinner {
  private readonly held = new Map<string, CarSignal>();
  private curvesAt: Micros = 0;
  private allAt: Micros = 0;
  private chargingSlowly = false;

  constructor(private readonly now: Micros) {}

  thin(signals: readonly CarSignal[]): CarSignal[] {
    const kept: CarSignal[] = [];
    let marked = false;
    signals.forEach((signal, index) => {
      const { field, value, ts } = signal;
      if (field === 'ACChargingPower') this.chargingSlowly = value !== 0;
      marked ||= MARKERS.has(field);
      if (field === 'Connectivity') kept.push(signal);
      else this.held.set(field, signal);
      if (signals[index + 1]?.ts === ts) return;
      this.release(ts, marked, kept);
      marked = false;
    });
    return kept;
  }

  /** What is still held back, each at its own time. */
  rest(): CarSignal[] {
    return [...this.held.values()];
  }

  private release(ts: string, marked: boolean, kept: CarSignal[]): void {
    const at = toMicros(ts);
    const recent = at > this.now - RECENT;
    const all = marked || (recent && at - this.allAt >= 5 * MINUTE);
    const spacing = recent ? 20 * SECOND : 2 * MINUTE;
    const curves = at - this.curvesAt >= (this.chargingSlowly ? 10 * spacing : spacing);
    if (all) this.allAt = at;
    if (all || curves) this.curvesAt = at;
    for (const [field, signal] of this.held) {
      const isEvent = typeof signal.value !== 'number' && field !== 'Location';
      if (!(all || isEvent || (curves && CURVES.has(field)))) continue;
      if (!recent && RECENT_ONLY.test(field)) continue;

      kept.push(signal);
      this.held.delete(field);
    }
  }
}

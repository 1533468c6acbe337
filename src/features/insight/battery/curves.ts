import { type CurvePoint, chargingCurve, type PowerAtLevel } from '../../../domain/battery/index.js';
import { MAINS_FIELDS } from '../../../domain/signals/mains.js';
import { LEVEL_FIELDS, levelOf, POWER_FIELDS } from '../../../domain/signals/readings.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { type ChargingSession, chargerPower, rangeOf } from '../../history/index.js';

const SHAPE: FrameShape = {
  anchors: [...LEVEL_FIELDS, 'ACChargingPower', 'DCChargingPower'],
  carried: [...POWER_FIELDS, ...MAINS_FIELDS, 'DetailedChargeState'],
};

export async function curveOf(log: SignalLog, charges: readonly ChargingSession[]): Promise<CurvePoint[]> {
  const readings: PowerAtLevel[][] = [];
  for (const charge of charges) {
    const frames = await framesBetween(log, charge.vehicle_id, SHAPE, rangeOf(charge));
    readings.push(
      frames.flatMap(({ values }) => {
        const level = levelOf(values);
        const watts = chargerPower(values, charge.charger_type);
        return level === null || watts === null ? [] : { level, watts };
      }),
    );
  }
  return chargingCurve(readings);
}

import { type CurvePoint, chargingCurve, type PowerAtLevel } from '../../../domain/battery/index.js';
import { asNumber, POWER_FIELDS } from '../../../domain/signals/readings.js';
import { type Period, within } from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { ChargeEntity, type ChargingSession, chargerPower, rangeOf } from '../../history/index.js';
import type { Needs } from '../needs.js';

const LATEST = 10;
const SHAPE: FrameShape = {
  anchors: ['BatteryLevel', 'Soc', 'ACChargingPower', 'DCChargingPower'],
  carried: POWER_FIELDS,
};

export async function curveOf(log: SignalLog, charges: readonly ChargingSession[]): Promise<CurvePoint[]> {
  const readings: PowerAtLevel[][] = [];
  for (const charge of charges) {
    const frames = await framesBetween(log, charge.vehicle_id, SHAPE, rangeOf(charge));
    readings.push(
      frames.flatMap(({ values }) => {
        const level = asNumber(values.BatteryLevel ?? values.Soc);
        const watts = chargerPower(values, charge.charger_type);
        return level === null || watts === null ? [] : { level, watts };
      }),
    );
  }
  return chargingCurve(readings);
}

export async function latestCurve(
  { db, signalLog }: Needs<'db' | 'signalLog'>,
  { vehicle_id, charger_type }: Pick<ChargingSession, 'vehicle_id' | 'charger_type'>,
  range: Period,
): Promise<CurvePoint[]> {
  const where = { vehicle_id, charger_type, started_at: within(range), inferred: false };
  const latest = await db.em().find(ChargeEntity, where, { orderBy: { started_at: 'desc' }, limit: LATEST });
  return curveOf(signalLog, latest);
}

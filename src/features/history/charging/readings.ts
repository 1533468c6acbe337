import { z } from 'zod';
import { acPowerOf } from '../../../domain/signals/mains.js';
import {
  asInteger,
  asNumber,
  LEVEL_FIELDS,
  levelOf,
  POWER_FIELDS,
  powerDrawn,
} from '../../../domain/signals/readings.js';
import type { Values } from '../../../domain/signals/types.js';
import { thin } from '../../../domain/thinning.js';
import { formatTimestamp } from '../../../domain/time.js';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { rangeOf } from '../timeline/queries.js';
import type { ChargingSession } from '../timeline/schema.js';

type ChargerType = ChargingSession['charger_type'];

export const ChargingReading = z
  .object({
    timestamp: Timestamp,
    battery_level: z.int32().nullable().describe('Percent'),
    charge_rate: Measure.describe('Range gained, in m/s'),
    charger_power: Measure.describe('W'),
    voltage: Measure.describe("V: the grid's on AC, the pack's on DC"),
    current: Measure.describe("A: the grid's on AC, the pack's on DC"),
  })
  .meta({ id: 'ChargingReading', description: "The charger's values at one time during a charge" });

const CHARGER_FIELDS = [
  'ChargeRateMilePerHour',
  'ACChargingPower',
  'DCChargingPower',
  'ChargerVoltage',
  'ChargeAmps',
] as const;
const SHAPE: FrameShape = {
  anchors: [...POWER_FIELDS, ...LEVEL_FIELDS, ...CHARGER_FIELDS],
  carried: ['ChargerPhases', 'DetailedChargeState'],
};

export function chargerPower(values: Values, type: ChargerType): number | null {
  const drawn = powerDrawn(values);
  const intoPack = drawn === null ? null : Math.max(0, -drawn);
  return (type === 'dc' ? asNumber(values.DCChargingPower) : acPowerOf(values)) ?? intoPack;
}

export async function chargingReadings(
  log: SignalLog,
  charge: ChargingSession,
  points?: number,
): Promise<z.infer<typeof ChargingReading>[]> {
  const type = charge.charger_type;
  const frames = await framesBetween(log, charge.vehicle_id, SHAPE, rangeOf(charge));
  return thin(frames, points, ({ values }) => chargerPower(values, type)).map(({ ts, values }) => ({
    timestamp: formatTimestamp(ts),
    battery_level: asInteger(levelOf(values)),
    charge_rate: asNumber(values.ChargeRateMilePerHour),
    charger_power: chargerPower(values, type),
    voltage: asNumber(type === 'dc' ? values.PackVoltage : values.ChargerVoltage),
    current: asNumber(type === 'dc' ? values.PackCurrent : values.ChargeAmps),
  }));
}

import { z } from 'zod';
import { asInteger, asNumber, POWER_FIELDS, powerDrawn } from '../../../domain/signals/readings.js';
import { formatTimestamp } from '../../../domain/time.js';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';
import type { Frame, FrameShape, Values } from '../../../signals/index.js';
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
  .meta({ id: 'ChargingReading' });

export const CHARGING_READING_SHAPE: FrameShape = {
  anchors: [
    ...POWER_FIELDS,
    ...['BatteryLevel', 'Soc', 'ChargeRateMilePerHour', 'ACChargingPower', 'DCChargingPower'],
    ...['ChargerVoltage', 'ChargeAmps'],
  ],
  carried: [],
};

export function chargerPower(values: Values, type: ChargerType): number | null {
  const drawn = powerDrawn(values);
  const intoPack = drawn === null ? null : Math.max(0, -drawn);
  return asNumber(type === 'dc' ? values.DCChargingPower : values.ACChargingPower) ?? intoPack;
}

export function toChargingReading({ ts, values }: Frame, type: ChargerType): z.infer<typeof ChargingReading> {
  return {
    timestamp: formatTimestamp(ts),
    battery_level: asInteger(values.BatteryLevel ?? values.Soc),
    charge_rate: asNumber(values.ChargeRateMilePerHour),
    charger_power: chargerPower(values, type),
    voltage: asNumber(type === 'dc' ? values.PackVoltage : values.ChargerVoltage),
    current: asNumber(type === 'dc' ? values.PackCurrent : values.ChargeAmps),
  };
}

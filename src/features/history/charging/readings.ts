import { z } from 'zod';
import { ratio } from '../../../domain/battery/index.js';
import { acPowerOf } from '../../../domain/signals/mains.js';
import {
  asBoolean,
  asInteger,
  asNumber,
  asText,
  LEVEL_FIELDS,
  levelOf,
  POWER_FIELDS,
  powerDrawn,
} from '../../../domain/signals/readings.js';
import type { Values } from '../../../domain/signals/types.js';
import { thin } from '../../../domain/thinning.js';
import { formatTimestamp } from '../../../domain/time.js';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';
import { type Frame, type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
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
    max_current: Measure.describe('A: the most that the charger offers'),
    phases: Measure.describe('As the car states them. Many say 2 for three'),
    energy_added_wh: Measure.describe("So far: the session's energy, as its counter or else the level rose"),
    usable_battery_level: Measure.describe('Percent'),
    rated_range_m: Measure,
    ideal_range_m: Measure,
    outside_temp_c: Measure,
    battery_heater_on: z.boolean().nullable(),
    not_enough_power_to_heat: z.boolean().nullable(),
    cable_type: z.string().nullable().describe('Such as `IEC` or `SAE`'),
    fast_charger_present: z.boolean().nullable(),
    fast_charger_type: z.string().nullable().describe('Such as `Supercharger` or `Combo`'),
  })
  .meta({ id: 'ChargingReading', description: "The charger's values at one time during a charge" });
export type ChargingReading = z.infer<typeof ChargingReading>;

const CHARGER_FIELDS = [
  'ChargeRateMilePerHour',
  'ACChargingPower',
  'DCChargingPower',
  'ChargerVoltage',
  'ChargeAmps',
] as const;
const SHAPE: FrameShape = {
  anchors: [...POWER_FIELDS, ...LEVEL_FIELDS, ...CHARGER_FIELDS],
  carried: [
    'ChargerPhases',
    'DetailedChargeState',
    'ChargeCurrentRequestMax',
    'DCChargingEnergyIn',
    'RatedRange',
    'IdealBatteryRange',
    'OutsideTemp',
    'BatteryHeaterOn',
    'NotEnoughPowerToHeat',
    'ChargingCableType',
    'FastChargerPresent',
    'FastChargerType',
  ],
};

export function chargerPower(values: Values, type: ChargerType): number | null {
  const drawn = powerDrawn(values);
  const intoPack = drawn === null ? null : Math.max(0, -drawn);
  return (type === 'dc' ? asNumber(values.DCChargingPower) : acPowerOf(values)) ?? intoPack;
}

/** How far a reading has risen by each frame. A fall, as when a counter starts anew, takes nothing back. */
function risesOf(frames: Frame[], read: (values: Values) => number | null): number[] {
  let total = 0;
  let last: number | null = null;
  return frames.map(({ values }) => {
    const value = read(values) ?? last;
    if (value !== null && last !== null) total += Math.max(0, value - last);
    last = value;
    return total;
  });
}

/** Scaled, so that the last frame agrees with the session, however its energy was worked out. */
function withEnergy(frames: Frame[], totalWh: number | null): (Frame & { addedWh: number | null })[] {
  const counted = risesOf(frames, (values) => asNumber(values.DCChargingEnergyIn));
  const rises = counted.at(-1) ? counted : risesOf(frames, levelOf);
  const scale = ratio(totalWh, rises.at(-1) ?? null);
  return frames.map((frame, index) => ({
    ...frame,
    addedWh: scale === null ? null : Math.round(scale * (rises[index] ?? 0)),
  }));
}

export async function chargingReadings(
  log: SignalLog,
  charge: ChargingSession,
  points?: number,
): Promise<ChargingReading[]> {
  const type = charge.charger_type;
  const frames = await framesBetween(log, charge.vehicle_id, SHAPE, rangeOf(charge));
  const kept = thin(withEnergy(frames, charge.energy_added_wh), points, ({ values }) =>
    chargerPower(values, type),
  );
  return kept.map(({ ts, values, addedWh }) => ({
    timestamp: formatTimestamp(ts),
    battery_level: asInteger(levelOf(values)),
    charge_rate: asNumber(values.ChargeRateMilePerHour),
    charger_power: chargerPower(values, type),
    voltage: asNumber(type === 'dc' ? values.PackVoltage : values.ChargerVoltage),
    current: asNumber(type === 'dc' ? values.PackCurrent : values.ChargeAmps),
    max_current: asNumber(values.ChargeCurrentRequestMax),
    phases: asNumber(values.ChargerPhases),
    energy_added_wh: addedWh,
    usable_battery_level: asNumber(values.Soc),
    rated_range_m: asNumber(values.RatedRange),
    ideal_range_m: asNumber(values.IdealBatteryRange),
    outside_temp_c: asNumber(values.OutsideTemp),
    battery_heater_on: asBoolean(values.BatteryHeaterOn),
    not_enough_power_to_heat: asBoolean(values.NotEnoughPowerToHeat),
    cable_type: asText(values.ChargingCableType),
    fast_charger_present: asBoolean(values.FastChargerPresent),
    fast_charger_type: asText(values.FastChargerType),
  }));
}

import { z } from 'zod';
import { asBoolean, asNumber, asText } from '../../../domain/signals/readings.js';
import { Measure } from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { POSITION_SHAPE, Position, toPositions } from '../../vehicles/index.js';
import { rangeOf } from '../timeline/queries.js';
import type { Drive } from '../timeline/schema.js';

const Flag = z.boolean().nullable();

export const DriveDetail = z
  .object({
    ...Position.shape,
    usable_battery_level: Measure.describe('Percent'),
    est_range_m: Measure.describe("The car's estimate from recent driving"),
    driver_temp_setting_c: Measure,
    passenger_temp_setting_c: Measure,
    is_front_defroster_on: Flag,
    is_rear_defroster_on: Flag,
    battery_heater_on: Flag,
    not_enough_power_to_heat: Flag,
  })
  .meta({ id: 'DriveDetail', description: 'A position of a drive, with the state of cabin and battery' });
export type DriveDetail = z.infer<typeof DriveDetail>;

const SHAPE: FrameShape = {
  anchors: POSITION_SHAPE.anchors,
  carried: [
    ...POSITION_SHAPE.carried,
    'EstBatteryRange',
    'HvacLeftTemperatureRequest',
    'HvacRightTemperatureRequest',
    'DefrostMode',
    'RearDefrostEnabled',
    'BatteryHeaterOn',
    'NotEnoughPowerToHeat',
  ],
};

export async function detailsOf(log: SignalLog, drive: Drive): Promise<DriveDetail[]> {
  const frames = await framesBetween(log, drive.vehicle_id, SHAPE, rangeOf(drive));
  return frames.flatMap((frame) => {
    const { values } = frame;
    const defrost = asText(values.DefrostMode);
    return toPositions(drive.vehicle_id, [frame]).map((position) => ({
      ...position,
      usable_battery_level: asNumber(values.Soc),
      est_range_m: asNumber(values.EstBatteryRange),
      driver_temp_setting_c: asNumber(values.HvacLeftTemperatureRequest),
      passenger_temp_setting_c: asNumber(values.HvacRightTemperatureRequest),
      is_front_defroster_on: defrost === null ? null : defrost !== 'Off',
      is_rear_defroster_on: asBoolean(values.RearDefrostEnabled),
      battery_heater_on: asBoolean(values.BatteryHeaterOn),
      not_enough_power_to_heat: asBoolean(values.NotEnoughPowerToHeat),
    }));
  });
}

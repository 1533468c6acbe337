import { z } from 'zod';
import { asInteger, asNumber, POWER_FIELDS, powerDrawn } from '../../../domain/signals/readings.js';
import { formatTimestamp } from '../../../domain/time.js';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';
import type { Frame, FrameShape } from '../../../signals/index.js';

export const DriveReading = z
  .object({
    timestamp: Timestamp,
    speed: Measure.describe('m/s'),
    power: Measure.describe('W, positive when the battery is drawn on'),
    outside_temp: Measure.describe('°C'),
    elevation: Measure.describe('m'),
    battery_level: z.int32().nullable().describe('Percent'),
  })
  .meta({ id: 'DriveReading' });

export const DRIVE_READING_SHAPE: FrameShape = {
  anchors: [...POWER_FIELDS, 'VehicleSpeed', 'OutsideTemp', 'Elevation', 'BatteryLevel', 'Soc'],
  carried: [],
};

export function toDriveReading({ ts, values }: Frame): z.infer<typeof DriveReading> {
  return {
    timestamp: formatTimestamp(ts),
    speed: asNumber(values.VehicleSpeed),
    power: powerDrawn(values),
    outside_temp: asNumber(values.OutsideTemp),
    elevation: asNumber(values.Elevation),
    battery_level: asInteger(values.BatteryLevel ?? values.Soc),
  };
}

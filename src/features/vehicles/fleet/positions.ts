import {
  asCoordinates,
  asNumber,
  asText,
  LEVEL_FIELDS,
  levelOf,
  POWER_FIELDS,
  powerDrawn,
} from '../../../domain/signals/readings.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Frame, FrameShape } from '../../../signals/index.js';
import type { Position } from './schema.js';

export const POSITION_SHAPE: FrameShape = {
  anchors: ['Location'],
  carried: [
    ...POWER_FIELDS,
    ...(['VehicleSpeed', 'GpsHeading', 'Elevation', 'Odometer', 'IdealBatteryRange', 'RatedRange'] as const),
    ...LEVEL_FIELDS,
    ...(['InsideTemp', 'OutsideTemp', 'HvacFanStatus', 'HvacPower'] as const),
  ],
};

export function toPositions(vehicleId: number, frames: Frame[]): Position[] {
  return frames.flatMap(({ ts, values }) => {
    const coordinates = asCoordinates(values.Location);
    const climate = asText(values.HvacPower);
    if (!coordinates) return [];
    return {
      id: ts,
      vehicle_id: vehicleId,
      timestamp: formatTimestamp(ts),
      ...coordinates,
      speed_mps: asNumber(values.VehicleSpeed),
      power_w: powerDrawn(values),
      heading: asNumber(values.GpsHeading),
      elevation_m: asNumber(values.Elevation),
      odometer_m: asNumber(values.Odometer),
      ideal_range_m: asNumber(values.IdealBatteryRange),
      rated_range_m: asNumber(values.RatedRange),
      battery_level: levelOf(values),
      inside_temp_c: asNumber(values.InsideTemp),
      outside_temp_c: asNumber(values.OutsideTemp),
      fan_status: asNumber(values.HvacFanStatus),
      is_climate_on: climate === null ? null : climate !== 'Off',
    };
  });
}

import { z } from 'zod';
import {
  asInteger,
  asNumber,
  LEVEL_FIELDS,
  levelOf,
  POWER_FIELDS,
  powerDrawn,
} from '../../../domain/signals/readings.js';
import { thin } from '../../../domain/thinning.js';
import { formatTimestamp } from '../../../domain/time.js';
import { Measure, Timestamp } from '../../../platform/procedure/index.js';
import { type Frame, type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { POSITION_SHAPE, type Position, toPositions } from '../../vehicles/index.js';
import { rangeOf } from '../timeline/queries.js';
import type { Drive } from '../timeline/schema.js';

export const DriveReading = z
  .object({
    timestamp: Timestamp,
    speed: Measure.describe('m/s'),
    power: Measure.describe('W, positive when the battery is drawn on'),
    outside_temp: Measure.describe('°C'),
    elevation: Measure.describe('m'),
    battery_level: z.int32().nullable().describe('Percent'),
  })
  .meta({ id: 'DriveReading', description: "The car's values at one time during a drive" });

const SHAPE: FrameShape = {
  anchors: [...POWER_FIELDS, 'VehicleSpeed', 'OutsideTemp', 'Elevation', ...LEVEL_FIELDS],
  carried: [],
};

async function framesOf(log: SignalLog, drive: Drive, shape: FrameShape, points?: number): Promise<Frame[]> {
  const frames = await framesBetween(log, drive.vehicle_id, shape, rangeOf(drive));
  return thin(frames, points, ({ values }) => asNumber(values.VehicleSpeed));
}

export async function routeOf(log: SignalLog, drive: Drive, points?: number): Promise<Position[]> {
  return toPositions(drive.vehicle_id, await framesOf(log, drive, POSITION_SHAPE, points));
}

export async function driveReadings(
  log: SignalLog,
  drive: Drive,
  points?: number,
): Promise<z.infer<typeof DriveReading>[]> {
  return (await framesOf(log, drive, SHAPE, points)).map(({ ts, values }) => ({
    timestamp: formatTimestamp(ts),
    speed: asNumber(values.VehicleSpeed),
    power: powerDrawn(values),
    outside_temp: asNumber(values.OutsideTemp),
    elevation: asNumber(values.Elevation),
    battery_level: asInteger(levelOf(values)),
  }));
}

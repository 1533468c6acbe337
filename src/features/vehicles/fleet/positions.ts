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
import {
  endingBy,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  periodInMicros,
  readPage,
} from '../../../platform/procedure/index.js';
import {
  countFrames,
  type Frame,
  type FrameShape,
  newestFrames,
  type SignalLog,
} from '../../../signals/index.js';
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

const ORDER = listOrder('positions', { id: 'int desc' });

export function pageOfPositions(
  log: SignalLog,
  ctx: PageContext,
  vehicleId: number,
  query: PageInput & Period,
): Promise<Position[]> {
  const range = periodInMicros(query);
  return readPage(ctx, ORDER, query, {
    async rows({ after, limit = Infinity, offset }) {
      const positions: Position[] = [];
      let page = { from: range.from, to: endingBy(range.to, after?.id), limit, offset };
      // A frame without usable coordinates is no position, and must not make the page look like the last.
      for (;;) {
        const frames = await newestFrames(log, vehicleId, POSITION_SHAPE, page);
        positions.push(...toPositions(vehicleId, frames));
        if (frames.length < page.limit || positions.length >= limit) return positions;
        page = { ...page, to: frames.at(-1)?.ts, offset: 0 };
      }
    },
    count: () => countFrames(log, vehicleId, POSITION_SHAPE, range),
  });
}

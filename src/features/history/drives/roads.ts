import { z } from 'zod';
import { groupBy } from '../../../domain/group-by.js';
import { asCoordinates } from '../../../domain/signals/readings.js';
import { simplify } from '../../../domain/simplify.js';
import { DAY, toMicros } from '../../../domain/time.js';
import { Id, Measure, Timestamp } from '../../../platform/procedure/index.js';
import { type FrameShape, framesBetween, type SignalLog } from '../../../signals/index.js';
import { rangeOf } from '../timeline/queries.js';
import type { Drive } from '../timeline/schema.js';

const TOLERANCE_M = 15;
const MOST_POINTS = 500;
/** A car's drives within this time share one read of the log, which costs little more than one of them. */
const READ_SPAN = 14 * DAY;
const FIXES: FrameShape = { anchors: ['Location'], carried: [] };

export const Road = z
  .object({
    drive_id: Id,
    vehicle_id: Id,
    started_at: Timestamp,
    distance_m: Measure,
    coordinates: z
      .array(z.array(z.number()))
      .describe(
        `Longitude and latitude, as in GeoJSON: within ${TOLERANCE_M} m of the route, in ${MOST_POINTS} points at most. Empty without positions`,
      ),
  })
  .meta({ id: 'Road', description: 'The way that a drive took, in few points' });
type Road = z.infer<typeof Road>;

/** To about a metre. */
const rounded = (degrees: number): number => Math.round(degrees * 1e5) / 1e5;

/** In the order of the drives. */
export async function roadsOf(log: SignalLog, drives: Drive[]): Promise<Road[]> {
  const lines = new Map<Drive, number[][]>();
  const readOf = ({ vehicle_id, started_at }: Drive): string =>
    `${vehicle_id} ${Math.floor(toMicros(started_at) / READ_SPAN)}`;
  for (const near of groupBy(drives, readOf).values()) {
    const ranges = near.map(rangeOf);
    const end = Math.max(...ranges.map(({ to = Infinity }) => to));
    const frames = await framesBetween(log, (near[0] as Drive).vehicle_id, FIXES, {
      from: Math.min(...ranges.map(({ from }) => from)),
      to: end === Infinity ? undefined : end,
    });
    for (const drive of near) {
      const { from, to = Infinity } = rangeOf(drive);
      // Only changes are stored, so the drive begins at the fix that held then.
      const first = frames.findLastIndex(({ ts }) => ts <= from);
      const fixes = frames
        .slice(Math.max(0, first), frames.findLastIndex(({ ts }) => ts < to) + 1)
        .flatMap(({ values }) => asCoordinates(values.Location) ?? []);
      const line = fixes.length > 1 ? simplify(fixes, TOLERANCE_M, MOST_POINTS) : [];
      lines.set(
        drive,
        line.map(({ longitude, latitude }) => [rounded(longitude), rounded(latitude)]),
      );
    }
  }
  return drives.map((drive) => ({ ...drive, drive_id: drive.id, coordinates: lines.get(drive) ?? [] }));
}

import type { DriveRecord } from '../timeline/index.js';
import { rise, rounded } from '../timeline/snapshot.js';

/** Less than this is rounding. */
export const MIN_CORRECTION_M = 1;

/** What the odometer shows beyond a drive's distance, so that drives, gaps and corrections add up to it. */
export function distanceCorrection(
  drive: Pick<DriveRecord, 'distance_m' | 'start_odometer_m' | 'end_odometer_m'>,
): number {
  const odometerM = rise(drive.start_odometer_m, drive.end_odometer_m);
  if (odometerM === null || odometerM < 0) return 0;
  const difference = odometerM - (drive.distance_m ?? 0);
  return Math.abs(difference) < MIN_CORRECTION_M ? 0 : rounded(difference);
}

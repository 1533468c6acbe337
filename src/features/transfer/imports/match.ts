import { DAY } from '../../../domain/time.js';
import type { Period, SourceMark } from './source.js';

/** A drive or charge of ours. */
export interface Span {
  id: number;
  period: Period;
  odometerM: [from: number, to: number] | null;
}

type Listed = Pick<SourceMark, 'periods' | 'odometerM'>;
type Range = readonly [number, number];

/** Lists round the odometer, and a reading may trail the car. */
const ODOMETER_SLACK_M = 1000;

const overlap = (a: Range, b: Range): number => Math.min(a[1], b[1]) - Math.max(a[0], b[0]);
const lengthOf = ([from, to]: Range): number => to - from;

/** The record that begins and ends most like the row, with the row's period as that shows it. */
function nearestInTime({ periods }: Listed, spans: Span[]): { id: number; period: Period } | undefined {
  let best: { id: number; period: Period; apart: number } | undefined;
  for (const period of periods) {
    for (const { id, period: ours } of spans) {
      if (overlap(period, ours) < 0) continue;
      const apart = Math.abs(period[0] - ours[0]) + Math.abs(period[1] - ours[1]);
      if (!best || apart < best.apart) best = { id, period, apart };
    }
  }
  return best;
}

function agreeing({ odometerM }: Listed, spans: Span[]): Span[] {
  return spans.filter(
    (span) => !odometerM || !span.odometerM || overlap(odometerM, span.odometerM) >= -ODOMETER_SLACK_M,
  );
}

/** Charges at one place share their odometer, so among those the time decides. */
export function chargeFor(row: Listed, charges: Span[]): { id: number; period: Period } | undefined {
  return nearestInTime(row, agreeing(row, charges));
}

/** Those that share most of their stretch of the odometer with the row. Another logger may split a drive elsewhere. */
export function drivesFor(row: Listed, drives: Span[]): number[] {
  const { odometerM, periods } = row;
  const near = drives.filter(({ period }) => periods.some((one) => overlap(one, period) >= -DAY));
  const along = near.filter(
    ({ odometerM: ours }) =>
      odometerM && ours && overlap(odometerM, ours) > Math.min(lengthOf(odometerM), lengthOf(ours)) / 2,
  );
  if (along.length > 0) return along.map(({ id }) => id);
  const nearest = nearestInTime(row, agreeing(row, near));
  return nearest ? [nearest.id] : [];
}

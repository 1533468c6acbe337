import { distanceBetween } from '../geometry.js';
import { HOUR, type Micros } from '../time.js';
import { batteryLevel, odometerAt } from './car.js';
import { isPositive } from './frame.js';
import { earnedByHeld } from './held.js';
import type { ChargeRecord, GapRecord, SettledRecord } from './records.js';
import { rise } from './snapshot.js';
import type { Drive, Moment, Plug, Step } from './state.js';

/** Further apart than a parked car's fixes drift. */
const OTHER_PLACE_M = 500;
/** A battery that lost this much during a silence was driven, unless the odometer says otherwise. */
const DRIVEN_POINTS = 20;
/** By then, no charge can turn up that began before the cable came out. */
const FORGET_AFTER: Micros = HOUR;

/** A gear alone may be stale. */
function hasMoved({ maxSpeedMps, trackM, start, end }: Drive, minDistanceM: number): boolean {
  return (
    isPositive(maxSpeedMps) || Math.max(trackM, rise(start.odometerM, end.odometerM) ?? 0) >= minDistanceM
  );
}

/** The times at which, as this frame leaves things, the cable must have been out. */
function timesOut({ state, before, frame, now, thresholds }: Step): Micros[] {
  const { car, drive, charge } = state;
  const times = frame.DetailedChargeState === 'Disconnected' ? [now] : [];
  if (drive && (drive.unseen === 'gap' || hasMoved(drive, thresholds.minDistanceM)))
    times.push(drive.startedAt, Math.min(drive.movedAt, drive.endedAt ?? now));
  const [was, is] = [batteryLevel(before), batteryLevel(car)];
  const drained = was && is && was.value - is.value > DRIVEN_POINTS && is.at - was.at > thresholds.maxSilence;
  if (drained && odometerAt(car, now) === null) times.push(charge?.endedAt === null ? charge.startedAt : now);
  return times;
}

function noteOut(plug: Plug, at: Micros): void {
  const { visit } = plug;
  plug.outAt = Math.max(plug.outAt ?? at, at);
  if (visit && at > visit.latestAt) visit.leftAt = Math.min(visit.leftAt ?? at, at);
}

type Unseen = Pick<GapRecord, 'started_at' | 'ended_at'>;

/** Distance that turns up during a charge was driven before it. */
function noteGap(plug: Plug, gap: Unseen, chargingSince?: Micros): void {
  if (gap.ended_at >= (plug.visit?.until ?? 0))
    noteOut(plug, Math.min(gap.started_at + 1, chargingSince ?? Infinity));
}

/** They count only once a charge must be placed, since each may yet prove a spike or a drive's late reading. */
function unsettledGaps({ state, thresholds }: Moment): Unseen[] {
  const { gap, heldGap, anchor } = state;
  const gaps: Unseen[] = heldGap && heldGap.distance_m >= thresholds.minDistanceM ? [heldGap] : [];
  if (!gap || !anchor) return gaps;
  const { odometerM, place } = gap.end;
  const unseenM = (rise(anchor.snapshot.odometerM, odometerM) ?? 0) - earnedByHeld(state, odometerM, place);
  return unseenM < thresholds.minDistanceM
    ? gaps
    : [...gaps, { started_at: anchor.at, ended_at: gap.endedAt }];
}

/** `emitted` are the records that this frame settled. */
export function stepPlug(step: Step, emitted: SettledRecord[]): void {
  assignVisits(step, emitted);
  const { plug, charge } = step.state;
  const { visit } = plug;
  for (const at of timesOut(step)) noteOut(plug, at);
  if (visit?.leftAt == null) return;
  // What no longer matters is dropped, so that runs over different pasts meet again.
  visit.place = null;
  if (!charge && step.now - visit.leftAt > FORGET_AFTER) plug.visit = null;
}

/** Gives a charge its visit: that of the charge before, unless the cable was seen out or the car has moved. */
function joinVisit(moment: Moment, charge: ChargeRecord): ChargeRecord {
  const { plug } = moment.state;
  for (const gap of unsettledGaps(moment))
    if (gap.started_at < (charge.ended_at ?? Infinity)) noteGap(plug, gap, charge.started_at);
  const { started_at, latitude, longitude } = charge;
  const place = latitude === null || longitude === null ? null : { latitude, longitude };
  const { visit, outAt } = plug;
  const left =
    (visit?.leftAt ?? Infinity) <= started_at ||
    (place && visit?.place && distanceBetween(visit.place, place) > OTHER_PLACE_M);
  const same = left ? null : visit;
  plug.visit = {
    since: same?.since ?? started_at,
    latestAt: started_at,
    until: charge.ended_at ?? started_at,
    place: place ?? same?.place ?? null,
    leftAt: outAt !== null && outAt > started_at ? outAt : null,
  };
  return { ...charge, plugged_in_at: plug.visit.since };
}

/** Gives each charge among records that were just emitted its `plugged_in_at`. */
export function assignVisits(moment: Moment, emitted: SettledRecord[]): void {
  const { plug, charge } = moment.state;
  for (const entry of emitted.toSorted((a, b) => a.record.started_at - b.record.started_at)) {
    const { record } = entry;
    if (record.kind === 'charge') entry.record = joinVisit(moment, record);
    if (record.kind !== 'gap') continue;
    noteGap(plug, record, charge?.endedAt === null ? charge.startedAt : undefined);
  }
}

/** A charge from before visits were kept is one of its own. */
export function opensVisit(charge: Pick<ChargeRecord, 'started_at' | 'plugged_in_at'>): boolean {
  return (charge.plugged_in_at ?? charge.started_at) === charge.started_at;
}

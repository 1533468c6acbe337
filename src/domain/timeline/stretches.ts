import { LONGEST_PRESUMED_SLEEP } from '../sleep.js';
import type { Micros } from '../time.js';
import type { StateRecord, VehicleState } from './records.js';
import { emit, type Moment, type Step, type Stretch, type TimelineState } from './state.js';

/** Sets the state from a time on, replacing whatever was assumed after it. */
function enter(stretches: Stretch[], state: VehicleState, since: Micros): void {
  const last = stretches.at(-1);
  if (last?.state === state && last.since <= since) return;
  const from = Math.max(since, stretches[0]?.since ?? since);
  stretches.length = stretches.findLastIndex((stretch) => stretch.since < from) + 1;
  if (stretches.at(-1)?.state !== state) stretches.push({ state, since: from });
}

/** The drive or confirmed charge that is going on. */
function openSession({ drive, charge }: TimelineState): Stretch | null {
  if (drive?.endedAt === null) return { state: 'driving', since: drive.startedAt };
  return charge?.endedAt === null && charge.confirmed ? { state: 'charging', since: charge.startedAt } : null;
}

export function hearConnectivity({ state, frame, now }: Step): void {
  const isAwake = frame.heard || frame.Connectivity === 'online';
  const told = frame.Connectivity === 'asleep' ? 'asleep' : isAwake ? 'parked' : null;
  if (told) state.rest = { state: told, since: state.rest?.state === told ? state.rest.since : now };
}

/** Comes after the drive and the charge have read the frame, which may have ended or begun one. */
export function hearDisconnection({ state, frame, now }: Step): void {
  const { rest } = state;
  if (frame.Connectivity !== 'offline' || rest?.state === 'offline') return;
  if (openSession(state)) state.rest = { state: 'offline', since: now };
  else {
    const sleep = rest?.state === 'asleep' ? rest : { state: 'asleep' as const, since: now };
    state.rest = { offlineAt: now + LONGEST_PRESUMED_SLEEP, ...sleep };
  }
}

export function elapseSleep({ state, now }: Moment): void {
  const since = state.rest?.offlineAt;
  if (since !== undefined && now >= since) state.rest = { state: 'offline', since };
}

/** A drive or charge has ended. It is `lost` when nothing has been heard since. */
export function returnToRest(state: TimelineState, at: Micros, lost: boolean): void {
  const fallback = lost ? 'offline' : 'parked';
  enter(state.stretches, fallback, at);
  const { rest } = state;
  state.rest =
    rest && rest.state !== 'parked'
      ? { state: rest.state, since: Math.max(rest.since, at) }
      : { state: fallback, since: at };
}

/** A session that was taken to end at one time ended at another. */
export function moveEnd(state: TimelineState, session: Stretch, from: Micros, to: Micros): void {
  const later = state.stretches.filter(({ since }) => since >= from && since > session.since);
  enter(state.stretches, session.state, session.since);
  enter(state.stretches, later[0]?.state === 'offline' ? 'offline' : 'parked', to);
  for (const stretch of later) enter(state.stretches, stretch.state, Math.max(stretch.since, to));
  const { rest } = state;
  if (rest) rest.since = rest.state === 'parked' && rest.since <= from ? to : Math.max(rest.since, to);
}

/** What looked like a drive or charge from this time on was none: the car stood parked. */
export function retract(state: TimelineState, activity: VehicleState, since: Micros): void {
  const stretches: Stretch[] = [];
  for (const stretch of state.stretches) {
    const mistaken = stretch.state === activity && stretch.since === since;
    enter(stretches, mistaken ? 'parked' : stretch.state, stretch.since);
  }
  state.stretches = stretches;
}

export function updateStretches(state: TimelineState): void {
  const current = openSession(state) ?? state.rest;
  if (current) enter(state.stretches, current.state, current.since);
}

export function stateRecord(stretch: Stretch, next: Stretch | undefined): StateRecord {
  return { kind: 'state', state: stretch.state, started_at: stretch.since, ended_at: next?.since ?? null };
}

/** Settles the states that no unsettled drive or charge can still alter. */
export function settleStretches(moment: Moment): void {
  const { drive, charge, stretches } = moment.state;
  const horizon = Math.min(drive?.startedAt ?? moment.now, charge?.startedAt ?? moment.now);
  while (stretches[0] && stretches[1] && stretches[1].since < horizon) {
    emit(moment, stateRecord(stretches[0], stretches[1]));
    stretches.shift();
  }
}

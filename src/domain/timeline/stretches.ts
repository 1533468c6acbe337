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

export function hearConnectivity({ state, frame, now }: Step): void {
  const told = frame.Connectivity === 'online' ? 'parked' : frame.Connectivity;
  const rest = told ?? (frame.heard ? 'parked' : null);
  if (rest && rest !== state.rest?.state) state.rest = { state: rest, since: now };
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

/** What looked like a drive or charge from this time on was none: the car stood parked. */
export function retract(state: TimelineState, activity: VehicleState, since: Micros): void {
  const stretches: Stretch[] = [];
  for (const stretch of state.stretches) {
    const mistaken = stretch.state === activity && stretch.since === since;
    enter(stretches, mistaken ? 'parked' : stretch.state, stretch.since);
  }
  state.stretches = stretches;
}

export function updateStretches({ drive, charge, rest, stretches }: TimelineState): void {
  if (drive?.endedAt === null) enter(stretches, 'driving', drive.startedAt);
  else if (charge?.endedAt === null && charge.confirmed) enter(stretches, 'charging', charge.startedAt);
  else if (rest) enter(stretches, rest.state, rest.since);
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

import { isDeepStrictEqual } from 'node:util';
import { SIGNALS } from './signals/index.js';
import type { Sample } from './signals/types.js';
import type { Micros } from './time.js';
import type { VehicleState } from './timeline/index.js';

/** A value that holds until the next step. Null is unknown. */
export type Step = Pick<Sample, 'ts' | 'value'>;

/** The car's next state, or a moment when its connection was lost, which need not end a drive or charge. */
export type Change = { ts: Micros; state: VehicleState | 'disconnected' };

const MOMENTARY_UNITS = ['W', 'A', 'V', 'm/s', 'm/s2', 'degC', 's'];
const SETTING = /Request|Limit|SetSpeed/;
/** These are other than 0 only in one state, even if the car never sent the 0. */
const ONLY_WHILE: Record<string, VehicleState> = {
  VehicleSpeed: 'driving',
  ACChargingPower: 'charging',
  DCChargingPower: 'charging',
  ChargeRateMilePerHour: 'charging',
};

/** Whether a reading says nothing of later, once the car is silent: a power does not last, as a lock does. */
function isMomentary(field: string): boolean {
  const { unit, group } = SIGNALS.get(field) ?? {};
  if (group === 'motor' || /Pedal/.test(field)) return true;
  return MOMENTARY_UNITS.includes(unit ?? '') && !SETTING.test(field);
}

/** Turns one signal's readings, oldest first, and the car's changes of state into the steps from `from` on. */
export class Stepper {
  private readonly momentary: boolean;
  private next = 0;
  private state: VehicleState | undefined;
  /** When the state in `ONLY_WHILE` last ended. */
  private endedAt: Micros | undefined;
  private held: Step['value'] = null;
  private shown: Step['value'] = null;
  /** Kept back, since a later word on the same moment replaces it. */
  private pending: Step | undefined;

  constructor(
    private readonly field: string,
    private readonly changes: readonly Change[],
    private readonly from: Micros,
    private readonly emit: (step: Step) => void,
  ) {
    this.momentary = isMomentary(field);
  }

  read({ ts, value }: Step): void {
    this.passChanges(ts);
    this.held = ts === this.endedAt && value !== 0 ? null : value;
    this.show(ts);
  }

  finish(): void {
    this.passChanges(Infinity);
    this.flush();
  }

  private passChanges(until: Micros): void {
    for (
      let change = this.changes[this.next];
      change && change.ts <= until;
      change = this.changes[++this.next]
    ) {
      if (change.state !== 'disconnected') this.enter(change.state, change.ts);
      else if (this.momentary) this.held = null;
      this.show(change.ts);
    }
  }

  private enter(state: VehicleState, at: Micros): void {
    if (this.state && this.state === ONLY_WHILE[this.field]) {
      this.endedAt = at;
      if (this.held !== 0) this.held = null;
    }
    this.state = state;
  }

  private show(at: Micros): void {
    const offline = this.state === 'offline' && this.field !== 'Connectivity';
    if (this.momentary && (offline || this.state === 'asleep')) this.held = null;
    const ts = Math.max(at, this.from);
    if (this.pending?.ts !== ts) this.flush();
    this.pending = { ts, value: offline ? null : this.held };
  }

  private flush(): void {
    if (!this.pending || isDeepStrictEqual(this.pending.value, this.shown)) return;
    this.shown = this.pending.value;
    this.emit(this.pending);
  }
}

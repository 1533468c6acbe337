import {
  beginRun,
  type Car,
  type CarState,
  type Decision,
  decide,
  type Goal,
  intend,
  isOnAc,
  type Outcome,
  type Problem,
  type Run,
  type Situation,
  type Slot,
  type Step,
  settle,
  type Task,
  untold,
} from '../../../../src/domain/planning/control/index.js';
import { DAY, formatTimestamp, HOUR, MINUTE, type Micros, toMicros } from '../../../../src/domain/time.js';

export const HOME = { latitude: 52.5, longitude: 13.4 };
/** A Monday. */
const EVENING = '2026-02-02T18:00:00Z';
/** With no losses, ten points take an hour at the full 16 A. */
const MODEL = {
  powerW: 8000,
  maxAmps: 16,
  wattsPerAmp: 500,
  efficiency: 1,
  capacityWh: 80_000,
  taper: [],
  charges: 5,
};

const clock = (time: Micros) => formatTimestamp(time).slice(11, 16);

function nameOf(step: Step) {
  if (step.kind === 'schedule')
    return `schedule ${clock(step.slot.from)}-${step.slot.to ? clock(step.slot.to) : ''}`;
  return 'value' in step ? `${step.kind} ${step.value}` : step.kind;
}

/** `lost` ran, and its answer never came. `ignored` was confirmed, and did nothing. */
export type Answer = Outcome['result'] | 'lost' | 'ignored';

/** A car that was just plugged in at 50 %, and a runner for it, in steps of a minute. Times are UTC. */
export class Night {
  now: Micros;
  car: Car;
  run: Run;
  task: Task | null;
  barred: Situation['barred'] = null;
  budget = {
    leftUsd: 10,
    otherRuns: 0,
    monthLeft: 20 * DAY,
    prices: { command: 0.001, wake: 0.02, data: 0.002 },
  };
  /** What the car really holds. */
  schedules = new Map<number, Slot>();
  /** What was last heard of a car that only answers when it is read. */
  heard: Car | null = null;
  serverUp = true;
  answer: (step: Step) => Answer = () => 'done';
  told: Problem[] = [];
  decision!: Decision;
  private sent: string[] = [];
  private lookAt: Micros | null = 0;

  constructor(options: { goal?: Partial<Goal>; car?: Partial<Car>; cheap?: number[]; start?: string } = {}) {
    const now = toMicros(options.start ?? EVENING);
    const goal = {
      targetLevel: 80,
      minLevel: 0,
      readyBy: '07:00',
      weekdays: null,
      zone: 'UTC',
      margin: 15 * MINUTE,
      solar: false,
      ...options.goal,
    };
    this.now = now;
    this.car = {
      state: 'charging',
      since: now,
      heardAt: now,
      position: HOME,
      odometerM: 1000,
      fastCharger: false,
      level: 50,
      limit: { value: 90, at: now },
      amps: { value: 16, at: now },
      maxAmps: 16,
      chargingW: 8000,
      ...options.car,
    };
    this.task = { goal, prices: [], model: MODEL, windowFee: 0.02, asked: null, surplus: null };
    this.run = beginRun(now, goal, this.car, HOME);
    this.cheapAt(options.cheap ?? [1, 2, 3, 4]);
  }

  /** These hours of each day cost 0.10, and the others 0.40. */
  cheapAt(hours: number[]) {
    const prices = Array.from({ length: 8 * 24 }, (_, index) => {
      const from = this.now - (this.now % HOUR) + index * HOUR;
      return { from, to: from + HOUR, perKwh: hours.includes((from % DAY) / HOUR) ? 0.1 : 0.4 };
    });
    return this.change({ prices });
  }

  change(task: Partial<Task> | null) {
    this.task = task && this.task && { ...this.task, ...task };
    this.lookAt = this.now;
    return this;
  }

  /** Something that the car reports, and that wakes the runner if it streams. */
  report(change: Partial<Car>) {
    this.car = { ...this.car, ...change, heardAt: this.now };
    if (!this.heard && this.lookAt !== null) this.lookAt = this.now;
    return this;
  }

  become(state: CarState) {
    return this.car.state === state ? this : this.report({ state, since: this.now });
  }

  set(name: 'limit' | 'amps', value: number) {
    return this.report({ [name]: { value, at: this.now } });
  }

  /** Gives the steps that were sent since it was last asked. */
  look() {
    this.runner();
    return this.sent.splice(0);
  }

  /** To the next time that the clock shows this. */
  until(time: string) {
    this.runner();
    do {
      this.passMinute();
      if (this.lookAt !== null && this.lookAt <= this.now) this.runner();
    } while (clock(this.now) !== time);
    return this.sent.splice(0);
  }

  get codesTold() {
    return this.told.map(({ code }) => code);
  }

  get finished() {
    return this.lookAt === null;
  }

  private runner() {
    for (let steps = 0; this.serverUp && this.lookAt !== null; steps++) {
      if (steps > 30) throw new Error(`It never rests: ${this.sent}`);
      const { now, budget, barred } = this;
      const car = this.heard ?? this.car;
      this.decision = decide({ now, car, budget, barred, task: isOnAc(car) ? this.task : null }, this.run);
      const { run, step, problems, lookAgainAt } = this.decision;
      this.change({ asked: null });
      if (!step) {
        const news = untold(run, problems);
        this.told.push(...news);
        this.run = { ...run, told: [...run.told, ...news.map(({ code }) => code)] };
        this.lookAt = lookAgainAt;
        return;
      }
      this.sent.push(nameOf(step));
      const answer = this.answer(step);
      if (answer === 'done' || answer === 'lost') this.obey(step);
      const result = answer === 'lost' ? 'unknown' : answer === 'ignored' ? 'done' : answer;
      const error = result === 'done' ? undefined : `It was ${result}.`;
      this.run = JSON.parse(JSON.stringify(settle(intend(run, step), { result, error }, now)));
    }
  }

  private obey(step: Step) {
    if (step.kind === 'read' && this.heard) this.heard = { ...this.car, since: this.now, heardAt: this.now };
    if (step.kind === 'start' && this.car.state === 'stopped') this.become('charging');
    if (step.kind === 'stop' && this.car.state === 'charging') this.become('stopped');
    if (step.kind === 'limit' || step.kind === 'amps') this.set(step.kind, step.value);
    if (step.kind === 'schedule') this.schedules.set(step.id, step.slot);
    if (step.kind === 'unschedule') this.schedules.delete(step.id);
  }

  private passMinute() {
    this.now += MINUTE;
    const { state, level, limit, amps } = this.car;
    if (state === 'charging' && level !== null) {
      const most = limit?.value ?? 100;
      const next = Math.max(level, Math.min(most, level + ((10 / 60) * (amps?.value ?? 16)) / 16));
      this.car = { ...this.car, level: next, heardAt: this.now };
      if (next >= most) this.become('complete');
    }
    const slots = [...this.schedules.values()];
    const idle = ['stopped', 'complete'].includes(this.car.state) && (level ?? 0) < (limit?.value ?? 100) - 1;
    if (idle && slots.some(({ from }) => from === this.now)) this.become('charging');
    if (this.car.state === 'charging' && slots.some(({ to }) => to === this.now)) this.become('stopped');
  }
}

/** At 20:00, with the car stopped and holding its schedule. */
export function waitingNight(options?: ConstructorParameters<typeof Night>[0]) {
  const night = new Night(options);
  night.until('20:00');
  return night;
}

export const refusing =
  (kind: Step['kind'], answer: Answer = 'refused', times = Infinity) =>
  (step: Step): Answer =>
    step.kind === kind && times-- > 0 ? answer : 'done';

import { HOUR, type Micros } from '../time.js';
import { type Calibration, levelToWh, MOST_ASLEEP_W, rangeToWh } from '../timeline/battery.js';
import { THROTTLE } from '../timeline/car.js';
import { type Entry, firstIndex, type Span, sum } from './entry.js';
import { GAUGES, type Gauge, heldAt, type Reading, readingsIn, type Trace } from './trace.js';

/** A drive, charge or gap. */
export interface Session extends Span {
  kind: 'drive' | 'charge' | 'gap';
  /** Used by a drive, or added by a charge. */
  wh: number | null;
  lossWh: number | null;
  /** A charge that nobody saw, and whose energy its counter told afterwards. */
  countedUnseen?: boolean;
  paid: Entry['paid'];
  start: Ends;
  end: Ends;
  calibration: Calibration;
}

/** The gauges at an instant, each in its own unit. */
export type Ends = Partial<Record<Gauge, number | null>>;

/** Sessions that overlap, such as a gap and the charge that was inferred in it. Stays lie between blocks. */
export interface Block extends Span {
  sessions: [Session, ...Session[]];
}

/** A block or a stay, with the gauges at its ends. Neighbours share an end, so no change counts twice. */
export interface Stretch extends Span {
  start: Ends;
  end: Ends;
  calibration: Calibration;
}

/** One gauge over a stretch, in watt-hours. */
export interface Curve {
  gauge: Gauge;
  points: { at: Micros; wh: number }[];
}

/** The sessions come in order of their start. */
export function blocksOf(sessions: readonly Session[]): Block[] {
  const blocks: Block[] = [];
  for (const session of sessions) {
    const last = blocks.at(-1);
    if (last && session.from < last.to) {
      last.sessions.push(session);
      last.to = Math.max(last.to, session.to);
    } else blocks.push({ from: session.from, to: session.to, sessions: [session] });
  }
  return blocks;
}

export function toWh(gauge: Gauge, value: number, calibration: Calibration): number {
  if (gauge === 'energy') return value;
  return gauge === 'range' ? rangeToWh(value, calibration) : levelToWh(value, calibration);
}

const valuesOf = (readings: (Reading | undefined)[]): number[] => readings.flatMap((one) => one?.value ?? []);

/** Gauges report a little late, so an end is chosen among the readings around it. `until` is the next block. */
function endsOn(gauge: Gauge, readings: Reading[], block: Block, until: Micros): (number | undefined)[] {
  const { from, to, sessions } = block;
  const first = sessions[0];
  const last = sessions.find((session) => session.to === to) ?? first;
  const held = heldAt(readings, from);
  const early = readingsIn(readings, from, Math.min(from + THROTTLE, to)).slice(0, 1);
  const starts = valuesOf([held, ...early]);
  const ends = valuesOf([heldAt(readings, to), ...readingsIn(readings, to, Math.min(to + THROTTLE, until))]);
  let [start, end] = [starts[0], ends[0]];

  if (first.kind === 'charge' && start !== undefined) start = Math.min(...starts);
  // A gap or an inferred charge ends with the reading that revealed it.
  if (last.kind === 'gap') end = ends.at(-1);
  if (last.kind === 'charge' && end !== undefined) {
    // A charge that fell silent shows its last energy only when the car is next heard.
    const next = readings[firstIndex(readings, ({ at }) => at > to)];
    const silent = next && next.at <= until && (heldAt(readings, to)?.at ?? to) < to - THROTTLE;
    end = Math.max(...ends, ...valuesOf(silent ? [next] : []));
    // By then the car has stood a while. Its counter says how full it was when the charge ended.
    if (silent && gauge === 'energy' && sessions.length === 1 && start !== undefined && last.wh !== null) {
      const fullWh = start + last.wh;
      if (fullWh > end && fullWh - end <= (MOST_ASLEEP_W * (next.at - to)) / HOUR) end = fullWh;
    }
  }
  if (sessions.length === 1 && first.kind === 'drive') {
    // The stays on either side go on from the very readings that the drive was measured by.
    if (gauge !== 'energy') return [first.start[gauge] ?? start, first.end[gauge] ?? ends.at(-1)];
    for (const before of [...starts, ...valuesOf([heldAt(readings, from - 1)])]) {
      const after = ends.find((value) => first.wh !== null && Math.abs(before - value - first.wh) < 1);
      if (after !== undefined) return [before, after];
    }
  }
  return [start ?? first.start[gauge] ?? undefined, end ?? last.end[gauge] ?? undefined];
}

export function stretchOf(block: Block, trace: Trace, until: Micros): Stretch {
  const { calibration } = block.sessions.at(-1) as Session;
  const stretch: Stretch = { from: block.from, to: block.to, start: {}, end: {}, calibration };
  for (const gauge of GAUGES) {
    const [start = null, end = null] = endsOn(gauge, trace.gauges[gauge], block, until);
    stretch.start[gauge] = start;
    stretch.end[gauge] = end;
  }
  return stretch;
}

/** By the finest gauge that is known at both ends, unless it was silent while a coarser one moved. */
export function curveOf({ from, to, start, end, calibration }: Stretch, trace: Trace): Curve | null {
  const known = GAUGES.filter((gauge) => start[gauge] != null && end[gauge] != null);
  const moved = (gauge: Gauge): boolean => start[gauge] !== end[gauge];
  const heard = (gauge: Gauge): boolean => readingsIn(trace.gauges[gauge], from, to).length > 0;
  const gauge =
    known.find((one) => to - from < HOUR || moved(one) || heard(one)) ?? known.find(moved) ?? known[0];
  if (!gauge) return null;
  const inner = readingsIn(trace.gauges[gauge], from, to - 1);
  // What came just after the start may be older news than the start itself.
  const settled = inner.findLastIndex(({ at, value }) => at <= from + THROTTLE && value === start[gauge]);
  const readings = [
    { at: from, value: start[gauge] },
    ...inner.slice(settled + 1),
    { at: to, value: end[gauge] },
  ];
  return {
    gauge,
    points: readings.flatMap(({ at, value }) =>
      value == null ? [] : { at, wh: toWh(gauge, value, calibration) },
    ),
  };
}

export interface Step extends Span {
  riseWh: number;
}

export function stepsOf({ points }: Curve): Step[] {
  return points.flatMap((point, index) => {
    const before = points[index - 1];
    return before ? { from: before.at, to: point.at, riseWh: point.wh - before.wh } : [];
  });
}

/** A session's own figures, laid over its time as the gauge moved, or evenly if the gauge tells too little. */
function sessionEntries(session: Session, steps: Step[]): Entry[] {
  const { kind, lossWh, paid } = session;
  if (kind === 'gap') return [];
  const riseWh = sum(steps.map((step) => step.riseWh));
  // A drive of which only the level is known has no figure of its own.
  const wh = session.wh ?? (kind === 'drive' && steps.length > 0 ? -riseWh : null);
  const follows = wh && (kind === 'charge' ? riseWh : -riseWh) / wh > 0.5;
  const parts = follows
    ? steps.map((step) => ({ ...step, share: step.riseWh / riseWh }))
    : [{ ...session, share: 1 }];
  return parts.map(({ from, to, share }) => {
    const part = (whole: number | null): number | null => (whole === null ? null : whole * share);
    return {
      from,
      to,
      amounts:
        kind === 'drive' ? { driving_wh: part(wh) } : { added_wh: part(wh), charging_loss_wh: part(lossWh) },
      paid: paid && { currency: paid.currency, amount: paid.amount * share },
    };
  });
}

export function blockEntries({ sessions }: Block, stretch: Stretch, trace: Trace): Entry[] {
  const curve = curveOf(stretch, trace);
  const steps = curve ? stepsOf(curve) : [];
  const entries = sessions.flatMap((session) => sessionEntries(session, sessions.length === 1 ? steps : []));
  for (const { from, to, riseWh } of steps) entries.push({ from, to, amounts: { stored_change_wh: riseWh } });
  const [{ from, to, wh, countedUnseen }] = sessions;
  if (countedUnseen && sessions.length === 1 && curve?.gauge === 'energy') {
    // The counter measures what went in, and the gauge what was left of it after the silence.
    const standby_wh = Math.max(0, (wh ?? 0) - sum(steps.map(({ riseWh }) => riseWh)));
    entries.push({ from, to, amounts: { standby_wh } });
  }
  const gap = sessions.find(({ kind }) => kind === 'gap');
  if (gap) {
    const recorded = sum(sessions.map(({ kind, wh }) => (kind === 'charge' ? 1 : -1) * (wh ?? 0)));
    const unseen = curve && Math.max(0, recorded - sum(steps.map(({ riseWh }) => riseWh)));
    entries.push({ from: gap.from, to: gap.to, amounts: { unseen_driving_wh: unseen } });
  }
  return entries;
}

import { HOUR, MINUTE, type Micros } from '../time.js';
import { levelToWh } from '../timeline/battery.js';
import { fall } from '../vampire-drain.js';
import { curveOf, type Step, type Stretch, stepsOf } from './blocks.js';
import {
  type Amounts,
  type Entry,
  firstIndex,
  lengthOf,
  PARKED_CAUSES,
  type ParkedCause,
  type Span,
  sum,
} from './entry.js';
import type { Switches, Trace } from './trace.js';

/** Watts. `usual` only shares out a fall between two readings; the other two say what a cause cannot have been. */
const DRAW: Record<ParkedCause, { least: number; usual: number; most: number }> = {
  exported: { least: 100, usual: 3000, most: 20_000 },
  climate: { least: 100, usual: 2000, most: 15_000 },
  sentry: { least: 60, usual: 250, most: 1500 },
  standby: { least: 0, usual: 30, most: 1500 },
};
/** What the finer gauges wander by. */
const NOISE_WH = 300;
/** A switch further than this from every reading was not measured. */
const NEAR: Micros = 15 * MINUTE;
const NOTHING_KNOWN: Switches = {
  exported: false,
  exportW: null,
  climate: null,
  sentry: null,
  plugged: false,
};

interface Piece extends Span {
  on: Switches;
  cause: ParkedCause;
}

type CutStep = Step & { pieces: Piece[] };

const hours = (span: Span): number => lengthOf(span) / HOUR;
const drawn = (pieces: Piece[], kind: 'usual' | 'most'): number =>
  sum(pieces.map((piece) => DRAW[piece.cause][kind] * hours(piece)));

/** A step cut at the switches. One that stayed on through a silence is off if the gauge fell too little for it. */
function piecesOf({ from, to, riseWh }: Step, { switches }: Trace, resolutionWh: number): Piece[] {
  const first = firstIndex(switches, ({ at }) => at > from);
  const changes = [
    { at: from, on: switches[first - 1]?.on ?? NOTHING_KNOWN },
    ...switches.slice(
      first,
      firstIndex(switches, ({ at }) => at >= to),
    ),
  ];
  return changes.map(({ at, on }, index) => {
    const span = { from: at, to: changes[index + 1]?.at ?? to };
    const possible = (cause: ParkedCause): boolean =>
      hours(span) < 1 || Math.max(0, -riseWh) + resolutionWh >= DRAW[cause].least * hours(span);
    const cause = PARKED_CAUSES.find((one) => one !== 'standby' && on[one] && possible(one)) ?? 'standby';
    return { ...span, on, cause };
  });
}

const timed = (cause: ParkedCause, wh: number, span: Span): Amounts => ({
  [`timed_${cause}_wh`]: wh,
  [`timed_${cause}_hours`]: hours(span),
});

function shareOut(step: Step, pieces: Piece[], fallWh: number, sentryW: number): Entry[] {
  const weight = drawn(pieces, 'usual');
  const measured = pieces.every(
    ({ from, cause }, index) =>
      cause === pieces[index - 1]?.cause || Math.min(from - step.from, step.to - from) <= NEAR,
  );
  const entries = pieces.map((piece): Entry => {
    const { from, to, on, cause } = piece;
    const shareWh = weight > 0 ? (fallWh * drawn([piece], 'usual')) / weight : 0;
    const sentryWh =
      on.sentry && (cause === 'climate' || cause === 'exported')
        ? Math.min(shareWh, sentryW * hours(piece))
        : 0;
    const wh = shareWh - sentryWh;
    // On the cable the climate draws mostly on the charger, which the battery's gauge does not show.
    const showsRate =
      measured && !(cause === 'climate' && on.plugged && wh < (DRAW.climate.usual * hours(piece)) / 4);
    const amounts: Amounts = {
      exported_wh: 0,
      climate_wh: on.climate === null ? null : 0,
      sentry_wh: on.sentry === null ? null : sentryWh,
      standby_wh: 0,
      [`${cause}_wh`]: wh,
      ...(showsRate && timed(cause, wh, piece)),
    };
    return { from, to, amounts };
  });
  if (measured) return entries;
  // An estimate makes no rate. The whole step does, for what was on during most of it.
  const main = PARKED_CAUSES.find(
    (cause) =>
      cause !== 'standby' &&
      sum(pieces.filter((piece) => piece.cause === cause).map(hours)) > hours(step) / 2,
  );
  return main ? [...entries, { from: step.from, to: step.to, amounts: timed(main, fallWh, step) }] : entries;
}

/** What Sentry drew while it alone was on. Too short a time shows only the gauge's rounding. */
function sentryDraw(steps: CutStep[]): number {
  const alone = steps.filter(({ pieces }) => pieces.every(({ cause }) => cause === 'sentry'));
  const time = sum(alone.map(hours));
  const watts = -sum(alone.map(({ riseWh }) => riseWh)) / time;
  return time >= 1 && watts >= DRAW.sentry.least && watts <= DRAW.sentry.most ? watts : DRAW.sentry.usual;
}

/** Where Powershare tells its power, only that left the car. The rest of the fall kept the car running. */
function meterExport(pieces: Piece[], entries: Entry[]): void {
  const sharing = pieces.filter(({ cause }) => cause === 'exported');
  const meteredWh = sum(sharing.map((piece) => (piece.on.exportW ?? 0) * hours(piece)));
  const share = meteredWh / sum(entries.map(({ amounts }) => amounts.exported_wh ?? 0));
  // Less than half is a power that is no longer sent.
  if (!(share > 0.5 && share < 1)) return;
  for (const { from, amounts } of entries) {
    if (!amounts.exported_wh) continue;
    const own = sharing.find((piece) => piece.from === from)?.on.climate ? 'climate_wh' : 'standby_wh';
    amounts[own] = (amounts[own] ?? 0) + amounts.exported_wh * (1 - share);
    amounts.exported_wh *= share;
  }
}

/** What a pack holds back once it has cooled is not used: it comes back with the warmth. */
function leaveOutCold({ start, end, calibration }: Stretch, entries: Entry[]): void {
  const locked = (ends: Stretch['start']): number | null => fall(ends.level ?? null, ends.usable ?? null);
  const points = fall(locked(end), locked(start)) ?? 0;
  const standbyWh = sum(entries.map(({ amounts }) => amounts.standby_wh ?? 0));
  if (points < 1 || standbyWh === 0) return;
  const kept = Math.max(0, 1 - levelToWh(points, calibration) / standbyWh);
  for (const { amounts } of entries) {
    if (amounts.standby_wh) amounts.standby_wh *= kept;
    delete amounts.timed_standby_wh;
    delete amounts.timed_standby_hours;
  }
}

/** The fall in rated range, laid over the stay as the energy went. */
function rangeEntries({ from, to, start, end }: Stretch, steps: Step[]): Entry[] {
  const metres = fall(start.range ?? null, end.range ?? null);
  if (metres === null) return [];
  const falls = steps.filter(({ riseWh }) => riseWh < 0);
  const whole = sum(falls.map(({ riseWh }) => riseWh));
  const lost = Math.max(0, metres);
  return [
    { from, to, amounts: { range_lost_m: falls.length > 0 ? 0 : lost } },
    ...falls.map((step) => ({
      from: step.from,
      to: step.to,
      amounts: { range_lost_m: (lost * step.riseWh) / whole },
    })),
  ];
}

/** A gauge that dips with nothing on, and is back at its next reading, has lost only the difference. */
function withoutDips(steps: CutStep[], noiseWh: number): CutStep[] {
  const kept: CutStep[] = [];
  for (const step of steps) {
    const last = kept.at(-1);
    const back =
      last && step.riseWh > noiseWh && last.riseWh < -noiseWh && last.riseWh + step.riseWh <= noiseWh;
    const pieces = back ? [...last.pieces, ...step.pieces] : [];
    if (back && pieces.every(({ cause }) => cause === 'standby'))
      kept[kept.length - 1] = { from: last.from, to: step.to, riseWh: last.riseWh + step.riseWh, pieces };
    else kept.push(step);
  }
  return kept;
}

/**
 * Gives each fall of the gauge to what was on at the time. A rise, a fall too steep for what was on, and a fall
 * before `knownFrom`, where the switches are gone, change the store and have no cause.
 */
export function stayEntries(stay: Stretch, trace: Trace, knownFrom: Micros): Entry[] {
  const curve = curveOf(stay, trace);
  if (!curve) return [];
  const coarse = curve.gauge === 'level' || curve.gauge === 'usable';
  const resolutionWh = coarse ? levelToWh(1, stay.calibration) : 0;
  const noiseWh = Math.max(NOISE_WH, resolutionWh) + 1;
  const cut = stepsOf(curve).map((step) => ({ ...step, pieces: piecesOf(step, trace, resolutionWh) }));
  const steps = withoutDips(cut, noiseWh);
  const sentryW = sentryDraw(steps);
  const entries: Entry[] = [];
  /** A gauge that wavers up and down again has lost nothing. */
  let waveredWh = 0;
  for (const step of steps) {
    const { from, to, riseWh, pieces } = step;
    entries.push({ from, to, amounts: { stored_change_wh: riseWh } });
    const jumped = riseWh > noiseWh || -riseWh > drawn(pieces, 'most') + noiseWh;
    if (jumped || from < knownFrom) continue;
    entries.push(...shareOut(step, pieces, Math.max(0, -riseWh - waveredWh), sentryW));
    waveredWh = Math.min(noiseWh, Math.max(0, waveredWh + riseWh));
  }
  if (curve.gauge !== 'level') leaveOutCold(stay, entries);
  meterExport(
    steps.flatMap(({ pieces }) => pieces),
    entries,
  );
  return entries.concat(rangeEntries(stay, steps));
}

import type { Coordinates, RawSignal } from '../domain/signals/index.js';
import { formatTimestamp, HOUR, MILLISECOND, MINUTE, type Micros, SECOND, toMicros } from '../domain/time.js';
import { between, random, round, type Truth } from './car/state.js';

// Faults that users of other loggers have met in real cars. Each rewrites a stretch of an honest recording.

interface Said {
  field: string;
  value: unknown;
  at: Micros;
}

interface Span {
  from: Micros;
  to: Micros;
}

/** A stretch in which a lie can be told, and the recording with it told there. */
interface Occasion extends Span {
  tell: (said: Said[]) => Said[];
}

interface Life extends Pick<Truth, 'drives' | 'charges'> {
  honest: Said[];
  dice: { random: number };
}

const within = ({ from, to }: Span, { at }: Said): boolean => at >= from && at < to;
const isWake = ({ field, value }: Said): boolean => field === 'Connectivity' && value === 'online';
const wakeAfter = ({ honest }: Life, at: Micros): Micros | undefined =>
  honest.find((one) => one.at > at && isWake(one))?.at;
const driveAfter = ({ drives }: Life, at: Micros): Span | undefined => drives.find(({ from }) => from >= at);
const arrivalFor = ({ drives }: Life, { from }: Span): Span | undefined =>
  drives.find(({ to }) => to <= from && from - to <= 2 * MINUTE);
const valueAt = ({ honest }: Life, field: string, at: Micros): unknown =>
  honest.findLast((one) => one.at <= at && one.field === field)?.value;
const frame = (at: Micros, values: Record<string, unknown>): Said[] =>
  Object.entries(values).map(([field, value]) => ({ field, value, at }));

/** Nothing of these fields is sent until the span ends, and then only the last value of each. */
function withheld(said: Said[], span: Span, fields?: string[]): Said[] {
  const isHeld = (one: Said): boolean =>
    one.at >= span.from && one.at <= span.to && (fields?.includes(one.field) ?? true);
  const last = new Map(said.filter(isHeld).map((one) => [one.field, { ...one, at: span.to }]));
  return [...said.filter((one) => !isHeld(one)), ...last.values()];
}

/** Only at times does the server notice that the car has gone. */
function silence({ dice }: Life, span: Span): Occasion {
  const news = random(dice) < 0.5 ? frame(span.from, { Connectivity: 'offline' }) : [];
  const back = frame(span.to, { Connectivity: 'online' });
  return { ...span, tell: (said) => [...news, ...withheld([...said, ...back], span)] };
}

/** One reading of a drive is far off: its last, or one on the way. */
function spikes(life: Life, field: string, wrong: (value: unknown) => unknown): Occasion[] {
  return life.drives.map(({ from, to }) => ({
    from,
    to,
    tell(said) {
      const readings = said.filter((one) => one.field === field && within({ from, to: to + MINUTE }, one));
      const isLast = random(life.dice) < 0.3;
      const victim = readings.at(isLast ? -1 : Math.floor(between(life.dice, 1, readings.length)));
      return said.map((one) => (one === victim ? { ...one, value: wrong(one.value) } : one));
    },
  }));
}

const GAUGES = ['Soc', 'BatteryLevel', 'EnergyRemaining', 'RatedRange'];
const POWERS = ['ACChargingPower', 'DCChargingPower'];

const OCCASIONS = {
  /** The state stays at Starting, and the power is sent once. */
  'stuck state': ({ charges }) =>
    charges.map((charge) => ({
      ...charge,
      tell: (said) =>
        said.flatMap((one) => {
          if (!within(charge, one)) return one;
          if (one.field === 'DetailedChargeState') return { ...one, value: 'DetailedChargeStateStarting' };
          if (POWERS.includes(one.field)) return one.at < charge.from + MINUTE ? one : [];
          return one.field === 'ChargeState' || one.field === 'PackCurrent' ? [] : one;
        }),
    })),

  /** The last gear and speed of a drive are repeated all through the charge that follows. */
  'stale gear': (life) =>
    life.charges.flatMap(({ from, to }) => {
      const arrival = arrivalFor(life, { from, to });
      if (!arrival) return [];
      const span = { from: arrival.to, to };
      const repeats = Array.from({ length: Math.ceil((to - from) / (4 * MINUTE)) }, (_, n) =>
        frame(from + n * 4 * MINUTE, { Gear: 'ShiftStateD', VehicleSpeed: 1 }),
      );
      return {
        ...span,
        tell: (said) => [...withheld(said, span, ['Gear', 'VehicleSpeed']), ...repeats.flat()],
      };
    }),

  /** The record of a wake is stamped minutes ahead, which puts it inside the charge that the car woke for. */
  'clock ahead': (life) =>
    life.charges.flatMap(({ from, to }) => {
      const woke = wakeAfter(life, from - 2 * MINUTE);
      if (woke === undefined || woke >= from || to - from < 10 * MINUTE) return [];
      const at = from + Math.round(between(life.dice, 30_000, 240_000)) * MILLISECOND;
      const stamp = (one: Said): Said => (one.at === woke && !isWake(one) ? { ...one, at } : one);
      return { from: woke, to, tell: (said) => said.map(stamp) };
    }),

  /** The odometer of a drive's last minute comes at the next wake, or just before the next drive. */
  'late odometer': (life) =>
    life.drives.flatMap(({ from, to }) => {
      const next = driveAfter(life, to);
      if (!next || to - from < 3 * MINUTE || next.from - to < 5 * MINUTE) return [];
      const woke = wakeAfter(life, to) ?? Infinity;
      const span = { from: to - MINUTE, to: woke <= next.from ? woke : next.from - 20 * SECOND };
      return { ...span, tell: (said) => withheld(said, span, ['Odometer']) };
    }),

  /** The car falls silent halfway through a charge, and is next heard hours after its end. */
  'silent charge': (life) =>
    life.charges.flatMap(({ from, to }) => {
      const woke = wakeAfter(life, to);
      if (woke === undefined || to - from < HOUR || woke - to < HOUR) return [];
      if (woke > (driveAfter(life, to)?.from ?? Infinity)) return [];
      return silence(life, { from: Math.round((from + to) / 2), to: woke });
    }),

  /** A garage hides the end of one drive, a whole charge and the start of the next drive. */
  'no coverage': (life) =>
    life.charges.flatMap((charge) => {
      const [arrival, next] = [arrivalFor(life, charge), driveAfter(life, charge.to)];
      if (!arrival || !next || charge.type === 'dc') return [];
      return silence(life, { from: arrival.to - 15 * SECOND, to: next.from + 15 * SECOND });
    }),

  'position spike': (life) =>
    spikes(life, 'Location', (value) => {
      const fix = value as Coordinates;
      return { ...fix, latitude: round(fix.latitude + between(life.dice, 0.5, 4), 6) };
    }),

  'odometer spike': (life) =>
    spikes(life, 'Odometer', (miles) => Number(miles) + Math.round(between(life.dice, 50, 5000))),

  /** The gauges are recalibrated in an unplugged sleep, and read higher from then on. */
  'rising gauge': (life) =>
    life.honest.flatMap(({ field, value, at: from }) => {
      if (field !== 'Connectivity' || value !== 'asleep') return [];
      const to = wakeAfter(life, from);
      if (
        to === undefined ||
        valueAt(life, 'DetailedChargeState', from) !== 'DetailedChargeStateDisconnected'
      )
        return [];
      const share = between(life.dice, 3.5, 4.5) / Number(valueAt(life, 'Soc', from));
      const rises = new Map(GAUGES.map((gauge) => [gauge, share * Number(valueAt(life, gauge, from))]));
      const raise = (one: Said): Said => {
        const rise = one.at >= to && rises.get(one.field);
        return rise ? { ...one, value: round(Number(one.value) + rise, 2) } : one;
      };
      return { from, to, tell: (said) => said.map(raise) };
    }),

  /** As in a poll, the power is in whole kW, and no counter says what was drawn. */
  'whole kW': (life) =>
    life.charges.flatMap((charge, index) => {
      const next = life.charges[index + 1];
      const resumes = next && next.from < (driveAfter(life, charge.to)?.from ?? Infinity);
      if (charge.type === 'dc' || !arrivalFor(life, charge) || resumes) return [];
      const uncounted = { from: charge.from, to: next?.from ?? Infinity };
      const coarsen = (one: Said): Said | Said[] => {
        if (!within(uncounted, one)) return one;
        if (one.field === 'ACChargingEnergyIn') return [];
        return one.field === 'ACChargingPower' ? { ...one, value: round(Number(one.value)) } : one;
      };
      return { ...charge, tell: (said) => said.flatMap(coarsen) };
    }),
} satisfies Record<string, (life: Life) => Occasion[]>;

export type Lie = keyof typeof OCCASIONS;
export const LIES = Object.keys(OCCASIONS) as Lie[];

export interface Told extends Span {
  lie: Lie;
}

/**
 * What one car sent, oldest first, with each lie told as often as `lies` names it, or as the car's life allows.
 * The seed picks the occasions, and no two of them overlap.
 */
export function tellLies(
  car: { vin: string; truth: Truth },
  signals: readonly RawSignal[],
  { seed, lies }: { seed: number; lies: readonly Lie[] },
): { signals: RawSignal[]; told: Told[] } {
  const honest = signals.map(({ field, value, ts }) => ({
    field: String(field),
    value,
    at: toMicros(String(ts)),
  }));
  const life: Life = { ...car.truth, honest, dice: { random: seed | 0 } };
  const told: Told[] = [];
  let said = honest;
  for (const lie of lies) {
    const occasions: Occasion[] = OCCASIONS[lie](life);
    const free = occasions.filter(({ from, to }) =>
      told.every((other) => to < other.from || from > other.to),
    );
    const occasion = free[Math.floor(random(life.dice) * free.length)];
    if (!occasion) continue;
    said = occasion.tell(said).sort((a, b) => a.at - b.at);
    told.push({ lie, from: occasion.from, to: occasion.to });
  }
  return {
    signals: said.map(({ field, value, at }) => ({ vin: car.vin, field, value, ts: formatTimestamp(at) })),
    told,
  };
}

import { type Fields, offsetAt, wallClock } from '../../kit';

export type WallTime = { day: string; time: string };

const DAY_MS = 86_400_000;

export function wallTime(iso: string, timeZone: string): WallTime {
  const text = wallClock(Date.parse(iso), timeZone);
  return { day: text.slice(0, 10), time: text.slice(11, 16) };
}

export function timeFields<Name extends string>(name: Name, label: string, timeZone: string) {
  return [
    { name: `${name}.day`, label: `${label} date`, type: 'date', required: true },
    {
      name: `${name}.time`,
      errorPath: name,
      label: `${label} time`,
      type: 'time',
      required: true,
      hint: timeZone,
    },
  ] as const satisfies Fields;
}

/**
 * The instant typed into `timeFields`, or undefined if they still show `shown`, whose seconds they cannot hold.
 * In the hour that repeats in autumn, it is the instant nearer to `shown`.
 */
export function typedTime({ day, time }: WallTime, shown: string, timeZone: string): string | undefined {
  const before = wallTime(shown, timeZone);
  if (day === before.day && time === before.time) return undefined;
  const wall = Date.parse(`${day}T${time}Z`);
  if (Number.isNaN(wall)) throw new Error(`${day} ${time} is not a valid time.`);
  const away = (ms: number) => Math.abs(ms - Date.parse(shown));
  const [instant] = [wall - DAY_MS, wall + DAY_MS]
    .map((probe) => wall - offsetAt(probe, timeZone))
    .filter((ms) => ms + offsetAt(ms, timeZone) === wall)
    .sort((a, b) => away(a) - away(b));
  if (instant === undefined) throw new Error(`${day} ${time} does not exist in ${timeZone}.`);
  return new Date(instant).toISOString();
}

const DAY_MS = 86_400_000;

/** What the zone's clocks show at an instant, as YYYY-MM-DDTHH:MM:SS. */
export function wallClock(ms: number, timeZone: string): string {
  // Swedish dates are written as ISO 8601 with a space.
  return new Date(ms).toLocaleString('sv-SE', { timeZone }).replace(' ', 'T');
}

function offsetAt(ms: number, timeZone: string): number {
  return Date.parse(`${wallClock(ms, timeZone)}Z`) - ms;
}

/** The instant at which the zone's clocks show `wall`, a reading parsed as if it were UTC. NaN stays NaN. */
export function instantAt(wall: number, timeZone: string): number {
  // The second pass corrects a guess that fell across a clock change.
  return wall - offsetAt(wall - offsetAt(wall, timeZone), timeZone);
}

/** Every instant at which the clocks show `wall`: none in the hour that spring skips, two in the one that repeats. */
export function instantsAt(wall: number, timeZone: string): number[] {
  return [wall - DAY_MS, wall + DAY_MS]
    .map((probe) => wall - offsetAt(probe, timeZone))
    .filter((ms) => ms + offsetAt(ms, timeZone) === wall);
}

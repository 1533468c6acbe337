/** In the order of their bits in a schedule's mask. */
const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'] as const;
type Day = (typeof DAYS)[number];

const SETS: Record<string, number> = { all: 0b1111111, weekdays: 0b0111110 };

/** From a list such as `Monday,Fri`, `Weekdays` or `All`. */
export function maskOfDays(list: string): number {
  return list.split(',').reduce((mask, entry) => {
    const name = entry.trim().toLowerCase();
    return mask | (SETS[name] ?? 1 << DAYS.findIndex((day) => day.toLowerCase().startsWith(name)));
  }, 0);
}

export function daysInMask(mask: number): Day[] {
  return DAYS.filter((_day, bit) => mask & (1 << bit));
}

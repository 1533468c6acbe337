import { DAY, HOUR, SECOND } from '../../domain/time.js';
import type { PlaceName } from './roads.js';
import { between, type CarState, random } from './state.js';
import { utcOffset } from './weather.js';

const SATURDAY = 6;
const WEEKS_BETWEEN_TRIPS = 4;

/** The local hour at which the car leaves for each place, in the order of the day. */
type Outings = Partial<Record<PlaceName, number>>;

function outings(car: CarState, day: number): Outings {
  const { home, work, routine } = car;
  const commute = { [work]: 8, [home]: 17.5 };
  if (routine === 'idle') return {};
  if (routine === 'hour-a-day') return commute;

  // Day 0, 1 January 1970, was a Thursday. Weeks start on Monday, to keep a weekend together.
  const weekday = (day + 4) % 7;
  const away =
    routine === 'commuter' && (Math.floor((day + 3) / 7) + home.length) % WEEKS_BETWEEN_TRIPS === 0;
  if (away && weekday === SATURDAY) return { fastCharger: 9, hotel: 11 };
  if (away && weekday === 0 && car.place === 'hotel') return { fastCharger: 13, [home]: 14 };

  const luck = random(car);
  if (routine === 'commuter' && weekday !== SATURDAY && weekday !== 0)
    return luck < 0.3 ? { [work]: 8, groceries: 17.25, [home]: 18.75 } : commute;
  if (luck < 0.2) return { [home]: 19 };
  if (luck < 0.5) return { groceries: 10, [home]: 11.25 };
  return luck < 0.75 ? { mall: 11, [home]: 14 } : { park: 9.5, groceries: 12, [home]: 13.25 };
}

/** Adds what is left of the local day's errands, and sets the next planning for midnight. */
export function planDay(car: CarState): void {
  const offset = utcOffset(car);
  const day = Math.floor((car.now + offset) / DAY);
  if (car.daySeed !== undefined) car.random = Math.imul(day, 7919) + car.daySeed;
  const midnight = day * DAY - offset;
  for (const [to, hour] of Object.entries(outings(car, day))) {
    const at = midnight + hour * HOUR + Math.round(between(car, -900, 900)) * SECOND;
    if (at > car.now) car.errands.push({ to: to as PlaceName, at });
  }
  car.planAt = midnight + DAY;
}
